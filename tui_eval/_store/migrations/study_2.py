"""Study formats 1 and 2, of 0.1 and 0.2: what those releases assumed is spelt out."""

import re
from dataclasses import replace
from typing import Any

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._store.migrations.reading_rules import LACKING_IN_0_1, LACKING_IN_0_2

_MODELS_OF_0_1 = {
    "regression": ("linear", "ridge", "lasso", "knn", "tree", "forest", "gradient-boosting"),
    "classification": ("logistic", "lda", "knn", "tree", "forest", "gradient-boosting"),
}
_WHOLE_KFOLD_OF_0_1 = re.compile(r"kfold folds=\d+ repeats=\d+")


def take_defaults_key(options: dict[str, Any], version: int) -> bool:
    """Whether the study has the defaults of 0.1, which a key of 0.2 could also ask for."""
    return options.pop("defaults", None) == "0.1" or version == 1


def with_old_assumptions(study: Study, version: int) -> Study:
    """A study as stored in format 1 or 2, with the options that make it repeat as it ran."""
    study = replace(
        study,
        independent=True,
        read_without=LACKING_IN_0_1 if version == 1 else LACKING_IN_0_2,
    )
    if study.time and not study.evaluators:
        study = replace(study, evaluators=("kfold",))
    # The time was no feature unless `features` named it, and that list still decides alone.
    if study.time not in (None, study.target, *study.drop) and not (
        study.features or study.score_only
    ):
        study = replace(study, drop=(*study.drop, str(study.time)))
    study = replace(study, evaluators=tuple(map(_with_even_blocks, study.evaluators)))
    if study.select_by and study.select_by.casefold().startswith("time-ordered "):
        given = {"folds": "5", "gap": "0"} | dict(re.findall(r"(\w+)=(\d+)", study.select_by))
        whole = "time-ordered folds={folds} gap={gap} periods=5 length=none".format_map(given)
        study = replace(study, select_by=whole)
    if study.select_by and _WHOLE_KFOLD_OF_0_1.fullmatch(study.select_by):
        study = replace(study, select_by=f"{study.select_by} enough=none")
    return study


def _with_even_blocks(spec: str) -> str:
    """`time-ordered` cut all the rows into blocks, five unless it said how many."""
    name, *options = spec.casefold().split() or [""]
    if name != "time-ordered" or any(option.startswith("folds") for option in options):
        return spec
    return f"{spec} folds=5"


def with_old_defaults(study: Study) -> Study:
    """Names the models and the metric that a study left to 0.1. It may have to read the data."""
    if not study.models and study.effort is None and _has_target(study):
        study = replace(study, models=_shortlist(study))
    # The error rate selected, even with a fixed threshold. Named models imply it otherwise.
    is_fixed = study.threshold is not None and "=" not in study.threshold
    if is_fixed and not study.metrics and study.cost is None:
        study = replace(study, metrics=("error",))
    return study


def _shortlist(study: Study) -> tuple[str, ...]:
    from tui_eval._data.dataset.roles import build_dataset
    from tui_eval._data.readers.formats import read_table

    if study.data is None or study.data == "-":
        if study.task is None:
            raise InputError(
                "This study leaves its models to the defaults of 0.1, which depend on the task. "
                "Pass --task, or name the models."
            )
        return _MODELS_OF_0_1[study.task]
    dataset = build_dataset(read_table(study.data, study), study)
    return dataset.suggested_models or _MODELS_OF_0_1[dataset.task]


def _has_target(study: Study) -> bool:
    return not study.score_only and bool(study.target or str(study.data).startswith("demo:"))
