"""How a study changes when a column is given a role."""

from dataclasses import replace

from tui_eval._core.study.study import Study

ROLES = {
    "target": "The column to predict",
    "feature": "Predict from it",
    "only feature": "Predict from it alone",
    "leave out": "Do not use it",
    "category": "Its numbers are codes, not amounts",
    "number": "Its numbers are amounts",
    "group": "Rows that share its value stay on one side of each split",
    "time": "It orders the rows, so that no model trains on the future",
    "weight": "It says how much each row counts, as a survey's weights do",
    "prediction": "It holds a score or a forecast, for the winner to beat",
    "subgroups": "Also score the winner on each of its levels. Again to undo",
}


def with_role(study: Study, features: tuple[str, ...], name: str, role: str) -> Study:
    """`features` are those in use now."""
    if role in ("category", "number"):
        others = _without(study.categorical, name)
        return replace(study, categorical=(*others, name) if role == "category" else others)
    if role == "subgroups":
        return replace(
            study, by=_without(study.by, name) if name in study.by else (*study.by, name)
        )
    if name == study.target:
        return study
    freed = replace(
        study,
        features=_without(study.features, name),
        drop=_without(study.drop, name),
        predictions=_without(study.predictions, name),
        group=None if study.group == name else study.group,
        time=None if study.time == name else study.time,
        weight=None if study.weight == name else study.weight,
    )
    match role:
        case "target":
            return replace(
                freed, target=name, task=None, positive=None, threshold=None, picked_by_hand=False
            )
        case "prediction":
            return replace(freed, predictions=(*freed.predictions, name))
        case _ if study.score_only and role not in ("group", "time", "weight"):
            return freed
        case "only feature":
            return replace(freed, features=(name,), drop=())
        case "feature" if name in features:
            return study
        case "feature" if study.features or freed == study:
            # What was left out as an identifier or a constant is used only once it is named.
            return replace(freed, features=(*(freed.features or features), name))
        case "leave out" if not freed.features:
            return replace(freed, drop=(*freed.drop, name))
        case "group":
            return replace(freed, group=name)
        case "time":
            return replace(freed, time=name)
        case "weight":
            return replace(freed, weight=name)
    return freed


def _without(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(other for other in names if other != name)
