"""What the rows of data look like, by which other rows are told from them."""

from collections import Counter

from tui_eval._data.readers.layout.records import SEEN_COLUMNS, Record, is_figure, is_word


class BodyShape:
    """Judged from the later rows of the file's head."""

    def __init__(self, records: list[Record]) -> None:
        body = records[len(records) // 3 :][-60:]
        lengths = Counter(len(record.cells) for record in body)
        self.width = max(lengths, key=lambda length: (lengths[length], length))
        self.used = [i for i in range(self.width) if any(row.cell(i) for row in body)]
        seen = self.used[:SEEN_COLUMNS] + self.used[SEEN_COLUMNS:][-1:]
        self.values = {i: Counter(row.cell(i) for row in records) for i in seen}
        self.numeric = [
            i for i in seen if sum(is_figure(r.cell(i)) - is_word(r.cell(i)) for r in body) > 0
        ]

    def among_numbers(self, record: Record) -> list[str]:
        return [record.cell(i) for i in self.numeric]

    def spans(self, record: Record) -> bool:
        return 2 * len(record.filled) >= len(self.used) + (len(self.used) > 2)

    def has_figures(self, record: Record) -> bool:
        return len(record.cells) == self.width and self.is_data(record)

    def is_data(self, record: Record) -> bool:
        """Numbers stand where the others have them or, with no numbers at all, labels recur."""
        if not self.numeric:
            counts = [values[record.cell(i)] for i, values in self.values.items() if record.cell(i)]
            return 2 * sum(count > 1 for count in counts) > len(counts)
        cells = self.among_numbers(record)
        return any(map(is_figure, cells)) and not any(map(is_word, cells))
