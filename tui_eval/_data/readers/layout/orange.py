"""The rows of types and roles under the names of an Orange file."""

from tui_eval._data.readers.layout.records import SEEN_COLUMNS, Record, is_figure

_ORANGE_TYPES = {"c": "continuous", "d": "discrete", "s": "string", "t": "time"}
_ORANGE_ROLES = {"c": "class", "m": "meta", "i": "ignore", "w": "weight"}


def orange_rows(header: Record, rows: list[Record], width: int) -> tuple[tuple[str, str], ...]:
    """The types and roles under the names of an Orange file. The row of roles may be empty."""
    by_line = {row.line - header.line: row for row in rows[:3]}
    if 1 not in by_line or all(map(is_figure, by_line[1].filled[:SEEN_COLUMNS])):
        return ()
    typed, flagged, data = (by_line.get(step, Record(0, [])) for step in (1, 2, 3))
    types = [_ORANGE_TYPES.get(cell := typed.cell(i), cell) for i in range(width)]
    flags = [[f for f in flagged.cell(i).split() if "=" not in f] for i in range(width)]
    roles = [_ORANGE_ROLES.get(own[0], own[0]) if own else "" for own in flags]
    known_types, known_roles = {*_ORANGE_TYPES.values()}, {*_ORANGE_ROLES.values()}
    # A type may also be the list of a category's values.
    if not all(t in known_types or " " in t for t in filter(None, types)):
        return ()
    is_spelt_out = known_types.intersection(typed.filled) or known_roles.intersection(
        flagged.filled
    )
    has_numbers = any(t == "continuous" and is_figure(data.cell(i)) for i, t in enumerate(types))
    if known_types.isdisjoint(types) or not known_roles.issuperset(filter(None, roles)):
        return ()
    types = ["discrete" if " " in kind else kind for kind in types]
    return tuple(zip(types, roles, strict=True)) if is_spelt_out or has_numbers else ()
