"""Study files: a study's options as TOML. Imports nothing heavy."""

import os
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import tomli_w

from tui_eval._core.study.found import Found
from tui_eval._core.study.options import spell
from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._core.study.study_option import StudyOption
from tui_eval._core.support.errors import InputError, suggest
from tui_eval._core.support.formats import check_format
from tui_eval._store.files import read_text, write_file
from tui_eval._store.migrations import study_2
from tui_eval._store.trust import code_in_spec, refusal

FORMAT = 3
_PATH_FIELDS = ("data", *(name for name, option in OPTIONS.items() if option.metavar == "FILE"))


@dataclass(frozen=True)
class StudyFile:
    study: Study
    plugin_files: tuple[str, ...] = ()


def is_study_file(name: str) -> bool:
    return name.lower().endswith(".toml")


def open_study(
    source: str | None,
    options: Mapping[str, object] | None = None,
    plugin_files: Sequence[str] = (),
    *,
    trust: bool = False,
) -> StudyFile:
    """A study file's study, or the default study of any other source, with what the user gave.

    Without `trust`, it refuses a file that would run any code besides what the user gave.
    """
    if not (source and is_study_file(source)):
        return StudyFile(with_options(Study(data=source), options or {}), tuple(plugin_files))
    saved, has_old_defaults = _read(Path(source).expanduser())
    asks_independent = (options or {}).get("independent") is True
    study = _without_found(saved.study) if asks_independent else saved.study
    study = with_options(study, options or {})
    if not trust and (code := list(_code_in(saved, options or {}, plugin_files))):
        raise refusal(f'The study file "{source}"', code)
    if has_old_defaults:
        study = study_2.with_old_defaults(study)
    return StudyFile(study, (*saved.plugin_files, *plugin_files))


def read_study(path: str | Path) -> StudyFile:
    """What the file says, to look at. To run it, use `open_study`."""
    return _read(Path(path).expanduser())[0]


def _without_found(study: Study) -> Study:
    """As it was before its run found a group or copies."""
    found = Found.of(study.found)
    if study.time and study.time == found.time:
        raise InputError(
            f'This study\'s evaluator and models were chosen for the time "{study.time}", which '
            "its run found. Run the data file with --independent instead.",
            "independent",
        )
    return replace(study, group=None if study.group == found.group else study.group, found=())


def _code_in(
    saved: StudyFile, given: Mapping[str, object], own_files: Sequence[str]
) -> Iterator[str]:
    """What the file would run, less what the user's own options replace or name too."""
    replaced = {key.replace("-", "_") for key, value in given.items() if value is not None}
    trusted = {os.path.realpath(Path(file).expanduser()) for file in own_files}
    for file in saved.plugin_files:
        if os.path.realpath(file) not in trusted:
            yield f'the plugin file "{file}"'
    for name, option in OPTIONS.items():
        if option.kinds and name not in replaced:
            for spec in _listed(getattr(saved.study, name) or ()):
                yield from code_in_spec(str(spec))


def _read(path: Path) -> tuple[StudyFile, bool]:
    """Relative paths start from the file's own folder. Also, whether old defaults are still due."""
    subject = f'The study file "{path}"'
    try:
        options = tomllib.loads(read_text(path, "study file"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{subject} is not valid TOML: {error}.") from None
    # A study with no format was typed, and gets the command line's defaults.
    version = options.pop("format", FORMAT)
    check_format(version, FORMAT, subject)
    has_old_defaults = version < FORMAT and study_2.take_defaults_key(options, version)
    try:
        plugin_files = tuple(_text(file, "plugins") for file in _listed(options.pop("plugins", ())))
        saved = StudyFile(with_options(Study(), options), plugin_files)
    except InputError as error:
        raise InputError(f"{subject}: {error}") from None
    if version < FORMAT:
        saved = replace(saved, study=study_2.with_old_assumptions(saved.study, version))
    folder = path.resolve().parent
    saved = _with_paths(saved, lambda name: os.path.normpath(folder / Path(name).expanduser()))
    return saved, has_old_defaults


def write_study(path: str | Path, saved: StudyFile) -> None:
    path = Path(path).expanduser()
    write_file(path, study_bytes(saved, path.resolve().parent))


def study_bytes(saved: StudyFile, folder: Path) -> bytes:
    """The content of a study file in this folder."""
    saved = _with_paths(saved, lambda name: _seen_from(folder.resolve(), name))
    options = {name.replace("_", "-"): value for name, value in set_options(saved.study).items()}
    plugins = {"plugins": saved.plugin_files} if saved.plugin_files else {}
    return tomli_w.dumps({"format": FORMAT, **options, **plugins}).encode(errors="replace")


def set_options(study: Study) -> dict[str, Any]:
    """The study's options that differ from their defaults, by field."""
    values = ((field, getattr(study, field.name)) for field in fields(study))
    return {field.name: value for field, value in values if value != field.default}


def with_options(study: Study, options: Mapping[str, object]) -> Study:
    """Sets options that a person wrote, where one value may stand for a list of one."""
    checked: dict[str, Any] = {}
    for key, value in options.items():
        name = key.replace("-", "_")
        if name != "data" and name not in OPTIONS:
            raise InputError(f'There is no option "{key}". {suggest(name, ["data", *OPTIONS])}')
        if value is None:
            continue
        if name == "data":
            checked[name] = _text(value, key)
        elif (option := OPTIONS[name]).repeats:
            checked[name] = tuple(_converted(item, option, key) for item in _listed(value))
        else:
            checked[name] = _converted(value, option, key)
    return replace(study, **checked)


def _converted(value: object, option: StudyOption, key: str) -> Any:
    if option.choices and value not in list(option.choices):
        allowed = " or ".join(f'"{choice}"' for choice in option.choices)
        raise InputError(f'"{key}" must be {allowed}.')
    if option.type is str:
        return _text(value, key)
    if option.type is bool:
        if not isinstance(value, bool):
            raise InputError(f'"{key}" must be true or false, not {value!r}.')
        return value
    is_whole = option.type is int
    if isinstance(value, Integral if is_whole else Real) and not isinstance(value, bool):
        return option.type(value)
    raise InputError(f'"{key}" must be a {"whole " if is_whole else ""}number, not {value!r}.')


def _listed(value: object) -> Iterable[object]:
    if isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        return value
    return [value]


def _text(value: object, key: str) -> str:
    if isinstance(value, bool):
        return spell(value)
    if isinstance(value, str | Real | os.PathLike):
        return str(value)
    raise InputError(f'"{key}" must be text, not {type(value).__name__}.')


def _with_paths(saved: StudyFile, move: Callable[[str], str]) -> StudyFile:
    names = {field: getattr(saved.study, field) for field in _PATH_FIELDS}
    moved: dict[str, Any] = {
        field: move(name)
        for field, name in names.items()
        if name and name != "-" and not name.startswith("demo:")
    }
    return StudyFile(replace(saved.study, **moved), tuple(map(move, saved.plugin_files)))


def _seen_from(folder: Path, name: str) -> str:
    """Relative where the two would be moved together: the file is in the folder or its parent."""
    path = Path(name).expanduser()
    path = path.parent.resolve() / path.name
    is_near = path.is_relative_to(folder.parent if folder.parent.name else folder)
    return Path(os.path.relpath(path, folder) if is_near else path).as_posix()
