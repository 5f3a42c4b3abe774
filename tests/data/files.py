"""Reading text as a file, the way that a command does."""

from tui_eval._core.study import Study
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.readers.formats import read_table


def csv_text(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def table_of(folder, content, **options):
    path = folder / f"file{len(list(folder.iterdir()))}.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(str(path), Study(**options))


def dataset_from(folder, content, **options):
    options = {"target": "y", **options}
    return build_dataset(table_of(folder, content, **options), Study(**options))


def values_of(table):
    """Each column as a list of numbers or labels, with None for a gap."""

    def decoded(column):
        levels = None if column.levels is None else column.levels.to_pylist()
        values = table.checked(column).tolist()
        return [None if v != v else levels[int(v)] if levels else v for v in values]

    return {column.name: decoded(column) for column in table.columns}


def codes_of(dataset):
    return [notice.code for notice in dataset.warnings]
