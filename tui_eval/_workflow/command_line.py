"""A study as command-line words, and lists of columns as they are typed. Imports nothing heavy."""

import re
import shlex
from collections.abc import Iterable, Sequence

from tui_eval._core.study.options import spell
from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._store.study_file import set_options

_QUOTED_OR_BARE = re.compile(r'\s*"((?:[^"]|"")*)"\s*(?=,|\Z)|([^,]+)')


def command_line(study: Study, plugin_files: Sequence[str] = ()) -> str:
    """The command that runs exactly this study, quoted for a POSIX shell."""
    options = set_options(study)
    words = ["tui-eval", "run"]
    if data := options.pop("data", None):
        words.append(f"./{data}" if data.startswith("-") and data != "-" else data)
    for field, value in options.items():
        if OPTIONS[field].is_column_list:
            value = join_names(value)
        for each in value if isinstance(value, tuple) else [value]:
            words += [OPTIONS[field].flag] + ([] if each is True else [spell(each)])
    for file in plugin_files:
        words += ["--plugin", file]
    return shlex.join(words)


def split_names(lists: Iterable[str]) -> tuple[str, ...]:
    """The names in lists such as `age,"size, cm"`."""
    found = (match for text in lists for match in _QUOTED_OR_BARE.findall(text))
    return tuple(
        filter(None, (quoted.replace('""', '"') or bare.strip() for quoted, bare in found))
    )


def join_names(names: Iterable[str]) -> str:
    return ",".join(map(_quoted_if_needed, names))


def _quoted_if_needed(name: str) -> str:
    is_plain = name == name.strip() and "," not in name and '"' not in name
    return name if is_plain else '"' + name.replace('"', '""') + '"'
