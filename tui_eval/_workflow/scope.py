"""Noting which new rows a final estimate holds for, and warning of others."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.models.scope import KnownSubjects, Scope
from tui_eval._core.results.applies_to import AppliesTo
from tui_eval._core.study.found import Found
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.new_rows import encode_features
from tui_eval._data.table import Table, loose, quoted
from tui_eval._engine.plan.plan import Plan

_CODE = "unlike-the-study"


def scope_of(plan: Plan, whom: AppliesTo) -> Scope:
    study, dataset, found = plan.study, plan.dataset, Found.of(plan.study.found)
    features = {loose(feature.name): feature for feature in dataset.features}
    shared = () if study.group else dict.fromkeys(filter(None, [*study.series, found.group]))
    known = (features[loose(name)] for name in shared if loose(name) in features)
    scope = Scope(subjects=tuple(KnownSubjects(each, _distinct(dataset, each)) for each in known))
    if dataset.info.groups is not None:
        sizes = np.bincount(dataset.info.groups)
        scope = replace(scope, group_rows=float(sizes @ sizes / sizes.sum()))
    time = features.get(loose(study.time or found.time or ""))
    if time is None or len(times := _distinct(dataset, time)) < 2:
        return scope
    # Half a step more, since months and working weeks differ in length.
    ahead = min(whom.period or 0, len(times) - 1)
    until = times[-1] + (times[-1] - times[-1 - ahead]) + np.median(np.diff(times)) / 2
    if plan.test is not None:
        until = _distinct(plan.test, time).max(initial=times[-1])
    return replace(scope, time=time, until=float(until), period=whom.period)


def unlike_the_study(scope: Scope, table: Table) -> Iterator[Notice]:
    """Warnings of new rows for which the final estimate is too good."""
    for known in scope.subjects:
        with contextlib.suppress(InputError):
            yield from _new_subjects(known, encode_features(table, (known.feature,))[0])
    if scope.time is not None:
        with contextlib.suppress(InputError):
            yield from _later_rows(scope, scope.time, encode_features(table, (scope.time,))[0])


def _new_subjects(known: KnownSubjects, x: Floats) -> Iterator[Notice]:
    if known.feature.levels is None:
        is_known = np.isin(x[:, 0], known.values)
    else:
        is_known = x[:, 0] >= 0 if known.feature.coded else x.sum(axis=1) > 0
    if rows := int(np.count_nonzero(~is_known)):
        name = quoted(known.feature.name)
        yield Notice(
            _CODE,
            f"{counted(rows, 'row has', 'rows have')} a {name} that the study did not have. Its "
            f"final estimate is for those that it had, and is too good for these. To judge new "
            f"ones, run it with --group {name}.",
        )


def _later_rows(scope: Scope, time: Feature, x: Floats) -> Iterator[Notice]:
    if not (rows := int(np.count_nonzero(x[:, 0] > scope.until))):
        return
    name, lie = quoted(time.name), counted(rows, "row lies", "rows lie")
    if scope.period is None:
        message = (
            f"{lie} later in {name} than the study's. Its final estimate is not for later times, "
            f"and may be too good for them. To judge those, run it with --time {name}."
        )
    else:
        message = (
            f"{lie} further ahead in {name} than the {counted(scope.period, 'time')} that the "
            "final estimate is for, so expect larger errors there. Run the study again on newer "
            "rows when you have them."
        )
    yield Notice(_CODE, message)


def _distinct(dataset: Dataset, feature: Feature) -> Floats:
    """A numeric feature's values, each once."""
    if feature.levels is not None:
        return np.empty(0)
    values = dataset.x[:, dataset.columns.feature_names.tolist().index(feature.name)]
    return np.unique(values[~np.isnan(values)])
