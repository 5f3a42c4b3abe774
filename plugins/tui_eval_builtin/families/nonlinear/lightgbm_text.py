"""Checking a booster's text before LightGBM reads it.

The library follows the indices in that text unchecked, so a damaged one would crash it or never
end. It is therefore given a new text, with only what predicting needs, once all of that holds.
"""

import re

_WHOLE_NUMBERS = re.compile(r"(-?\d{1,10}( |$))*", re.ASCII)
_NUMBERS = re.compile(r"(-?(\d{1,20}(\.\d{1,30})?(e[+-]\d{1,3})?|inf|nan)( |$))*", re.ASCII)
_IS_CATEGORICAL = 1
_MOST_DECISION_TYPE = 15


def checked_text(text: bytes) -> bytes:
    """A text that gives the same raw scores. Raises `ValueError` for one that is damaged."""
    model, end, _ = text.decode("ascii").partition("\nend of trees")
    head, *trees = map(_entries, re.split(r"\nTree=\d+\n", model))
    (outputs,) = _whole(head, "num_tree_per_iteration", 1, 1, len(trees))
    columns = len(head.get("feature_names", "").split())
    _require(bool(end) and columns > 0 and len(trees) % outputs == 0, "its header")
    lines = [
        *("tree", "version=v4", f"num_class={outputs}", f"num_tree_per_iteration={outputs}"),
        *("label_index=0", f"max_feature_idx={columns - 1}"),
        "feature_names=" + " ".join(f"Column_{column}" for column in range(columns)),
        "feature_infos=" + " ".join(["none"] * columns),
    ]
    for number, tree in enumerate(trees):
        kept = (f"{key}={tree[key]}" for key in _checked_keys(tree, columns))
        lines += ["", f"Tree={number}", *kept, ""]
    return "\n".join([*lines, "", "end of trees", ""]).encode()


def _checked_keys(tree: dict[str, str], columns: int) -> list[str]:
    _require(tree.get("is_linear", "0") == "0", "is_linear")
    (leaves,) = _whole(tree, "num_leaves", 1, 1, 2**17)
    (categories,) = _whole(tree, "num_cat", 1, 0, leaves - 1)
    _numbers(tree, "leaf_value", leaves)
    keys = ["num_leaves", "num_cat", "leaf_value"]
    if leaves == 1:
        return keys
    cuts = leaves - 1
    _whole(tree, "split_feature", cuts, 0, columns - 1)
    for side in ("left_child", "right_child"):
        # A leaf is negative, and a cut comes after its parent, so every path ends.
        children = _whole(tree, side, cuts, -leaves, cuts - 1)
        _require(all(child < 0 or child > cut for cut, child in enumerate(children)), side)
    kinds = _whole(tree, "decision_type", cuts, 0, _MOST_DECISION_TYPE)
    thresholds = _numbers(tree, "threshold", cuts)
    # The threshold of a cut by category is the number of its set of levels.
    sets = (at for at, kind in zip(thresholds, kinds, strict=True) if kind & _IS_CATEGORICAL)
    _require(all(0 <= at <= categories - 1 for at in sets), "threshold")
    keys += ["split_feature", "left_child", "right_child", "decision_type", "threshold"]
    if not categories:
        return keys
    starts = _whole(tree, "cat_boundaries", categories + 1, 0, 2**31 - 1)
    _require(starts == sorted(starts), "cat_boundaries")
    _whole(tree, "cat_threshold", starts[-1], 0, 2**32 - 1)
    return [*keys, "cat_boundaries", "cat_threshold"]


def _entries(section: str) -> dict[str, str]:
    return dict(line.partition("=")[::2] for line in section.split("\n"))


def _whole(entries: dict[str, str], key: str, count: int, least: int, most: int) -> list[int]:
    _require(bool(_WHOLE_NUMBERS.fullmatch(entries.get(key, "?"))), key)
    values = list(map(int, entries[key].split()))
    _require(len(values) == count > 0 and least <= min(values) and max(values) <= most, key)
    return values


def _numbers(entries: dict[str, str], key: str, count: int) -> list[float]:
    _require(bool(_NUMBERS.fullmatch(entries.get(key, "?"))), key)
    values = list(map(float, entries[key].split()))
    _require(len(values) == count, key)
    return values


def _require(holds: bool, where: str) -> None:
    if not holds:
        raise ValueError(f"the text of a LightGBM model is damaged in {where}")
