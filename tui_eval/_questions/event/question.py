"""The question of a study with an event: what is the risk that it happens by a given time?

Each row whose outcome is known by then becomes a yes or a no. It is weighted by one over the chance
of still being followed, so that it also stands for the rows that were lost.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.framing import Framing
from tui_eval._core.explanations.finding import Chart, DiagnosticResult, Finding
from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.results.result import Result
from tui_eval._core.study.found import Found
from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._core.support.arrays import Floats, Ints, OutputColumn
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.saved_names import saved_as
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.column_summaries import summarise_columns
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.dataset.target import missing_target
from tui_eval._data.dataset.unusable_columns import columns_of_copies, is_identifier
from tui_eval._data.parsing.categories import as_numbers
from tui_eval._data.structure.copies import copy_groups
from tui_eval._data.structure.date_parts import with_joined_dates
from tui_eval._data.structure.row_numbers import is_row_number
from tui_eval._data.table import Column, Table, listed, quoted
from tui_eval._questions.event.follow_up import COMPETING, FollowUp
from tui_eval._questions.event.foretelling import foretelling, is_second_clock
from tui_eval._questions.event.reading import HAPPENED, Cohort
from tui_eval._questions.event.time_span import checked_within, short_follow_up
from tui_eval._questions.question import Posed, Question
from tui_eval._questions.refusals import refuse_options

_FORETELLS = "foretells censoring"
_REFUSED = {
    "exposure": "the target is either a count or a time to an event",
    "positive": "the event is the positive class. To name its code, pass --event COL=VALUE",
    "task": "the target is then a time, and the answer a risk",
    "naive": "an earlier row's outcome is not known until its follow-up ends",
}
_POINTS = 100
_ASSUMPTION = (
    "The weights assume that being lost to follow-up has nothing to do with a row's risk or its "
    "columns."
)


@saved_as("event-question")
@dataclass(frozen=True, eq=False, kw_only=True)
class EventRisk(Question):
    asked_by = ("event", "within", "competing")

    label: str
    """The event, in users' words."""
    within: float
    has_competing: bool
    risks: Floats
    """Of all rows together, at even steps up to `within`."""
    at_risk: Ints
    """How many rows were still followed, with no event, at each of those steps."""

    @classmethod
    def own_columns(cls, table: Table, study: Study) -> dict[str, str]:
        return _Screening(table, study).left_out

    @classmethod
    def pose(cls, table: Table, study: Study) -> Posed:
        screening = _Screening(table, study)
        cohort, within = screening.cohort, screening.within
        numeric = tuple(name for name in study.numeric if table.find(name) is not cohort.time)
        as_classes = replace(study, task="classification", positive=HAPPENED, numeric=numeric)
        everyone = build_dataset(cohort.with_classes(within), as_classes, screening.left_out)
        if Found.of(study.found).copies and not study.group:
            # Rows are copies only if their times are the same too.
            copies = copy_groups(columns_of_copies(table, cohort.time), everyone.info.positions)
            everyone = replace(everyone, info=replace(everyone.info, groups=copies))
        dataset, follow_up = _weighted(everyone, cohort, within)
        steps = _steps(within)
        question = cls(
            label=cohort.label,
            within=within,
            has_competing=bool((follow_up.endings == COMPETING).any()),
            risks=follow_up.risks(steps),
            at_risk=np.array([follow_up.outlasts(step).sum() for step in steps]),
        )
        time = as_numbers(table, cohort.time)
        [times] = summarise_columns(
            replace(table, columns=(time,)), everyone.info.positions, {time: "target"}, [time], {}
        )
        dataset = replace(
            dataset,
            framing=question._framing(dataset, follow_up),
            column_summaries=tuple(
                times if each.name == times.name else each for each in dataset.column_summaries
            ),
            reading=tuple(note for note in dataset.reading if quoted(HAPPENED) not in note),
            warnings=(*dataset.warnings, *screening.warnings()),
        )
        return Posed(question, dataset, len(table))

    def test_set(self, table: Table, train: Dataset, study: Study) -> Dataset:
        """Its rows are weighted by its own censoring, which may be unlike the data's."""
        cohort = Cohort.of(table, study, is_test=True)
        everyone = super().test_set(cohort.with_classes(self.within), train, study)
        return _weighted(everyone, cohort, self.within, "In the test file: ")[0]

    def reviewed(
        self, result: Result, dataset: Dataset, winner: Callable[[], FittedWinner]
    ) -> Result:
        if (selected := result.selected) is None:
            return result
        diagnostics = {"risk-curve": self._curve(dataset.target), **selected.diagnostics}
        data = replace(result.data, method=self._method)
        return replace(result, data=data, selected=replace(selected, diagnostics=diagnostics))

    def answer(self, columns: list[OutputColumn]) -> list[OutputColumn]:
        return [("risk", dict(columns)[f"p({HAPPENED})"])]

    @property
    def _estimator(self) -> str:
        return "Aalen–Johansen" if self.has_competing else "Kaplan–Meier"

    @property
    def _method(self) -> str:
        competing = " A competing event by then counted as no event." * self.has_competing
        return (
            f"The outcome was whether {quoted(self.label)} happened by time {self.within:g}."
            f"{competing} Observations that were censored earlier had no weight, and the others "
            "were weighted by one over the Kaplan–Meier estimate of still being followed (Graf and "
            f"others, 1999). {_ASSUMPTION}"
        )

    def _framing(self, dataset: Dataset, follow_up: FollowUp) -> Framing:
        events, lost = follow_up.has_event(self.within).sum(), follow_up.is_lost(self.within).sum()
        has_risks = all(column.output == "probabilities" for column in dataset.predictions)
        return Framing(
            sentence=f"{'Predicting' if dataset.features else 'Scoring'} the risk of "
            f"{quoted(self.label)} within {self.within:g} of {quoted(dataset.target)}, in "
            f"{counted(len(follow_up), 'row')}: {events:,} had it by then, and {lost:,} were "
            f"censored earlier. The overall risk is {self.risks[-1]:.1%} ({self._estimator}).",
            file_rows=len(follow_up),
            metrics=("brier", "auc") if has_risks or dataset.features else (),
            baseline="the overall risk",
        )

    def _curve(self, time: str) -> DiagnosticResult:
        points = zip(
            *(a.tolist() for a in (_steps(self.within), self.risks, self.at_risk)), strict=True
        )
        return DiagnosticResult(
            title="Risk over time",
            question="How does the risk of all rows grow with time?",
            asked=False,
            is_answer=True,
            finding=Finding(
                rows=[dict(zip(("time", "risk", "at_risk"), each, strict=True)) for each in points],
                notes=[
                    f"It is the {self._estimator} curve of {quoted(self.label)} in the data. "
                    '"at risk" counts the rows still followed, and free of any event.',
                    _ASSUMPTION,
                ],
                chart=Chart(x="time", y=("risk",), x_label=time, y_limits=(0, None)),
            ),
            source="Aalen and Johansen (1978), An empirical transition matrix for non-homogeneous "
            "Markov chains based on censored observations."
            if self.has_competing
            else "Kaplan and Meier (1958), Nonparametric estimation from incomplete observations.",
        )


class _Screening:
    """The checks of a study against its table, and the columns that foretell censoring."""

    def __init__(self, table: Table, study: Study) -> None:
        _check_options(study)
        self.cohort = cohort = Cohort.of(table, study)
        table = with_joined_dates(table, [study.time])
        features = {table.find(name) for name in study.features}
        _refuse_other_roles(table, study, cohort)
        weights = np.ones(len(table))
        if study.weight:
            weights = as_numbers(table, table.column(study.weight, "weight")).values
        rows = np.flatnonzero(cohort.has_ending & ~np.isnan(cohort.times) & (weights > 0))
        if not len(rows):
            both = f"{quoted(cohort.time.name)} and {quoted(cohort.event.name)}"
            raise InputError(f"No row that counts has both {both}.", "event")
        follow_up = cohort.follow_up(rows, weights[rows])
        self.within = checked_within(follow_up, study.within, cohort.time.name)
        time = table.find(study.time) if study.time else None
        usable = [] if study.score_only else _usable(table, study, cohort)
        columns = [*dict.fromkeys(filter(None, [*usable, time]))]
        self._clocks = [c.name for c in usable if is_second_clock(c, rows, follow_up)]
        columns = [column for column in columns if column.name not in self._clocks]
        found = foretelling(columns, rows, follow_up, self.within)
        if time and found.get(time):
            raise InputError(
                f"{quoted(time.name)} foretells censoring: its later rows were not followed to "
                f"{self.within:g}, so they cannot test a model. Remove --time, or lower --within.",
                "time",
            )
        harmful = [column.name for column, harms in found.items() if harms]
        self._kept = [c.name for c, harms in found.items() if c in features or not harms]
        self.left_out = {cohort.event.name: "event"} | dict.fromkeys(harmful, _FORETELLS)
        self.left_out |= dict.fromkeys(self._clocks, "also a follow-up time")

    def warnings(self) -> Iterator[Notice]:
        if self._clocks:
            yield Notice(
                "second-outcome",
                f"{listed(self._clocks)} often ends with the follow-up, so it is not known at the "
                "start. If the file has the code of that other event, leave it out with --drop.",
            )
        if self._kept:
            yield Notice(
                "uneven-censoring",
                f"How long rows were followed depends on {listed(self._kept)}, so the risks of "
                "those followed least are too high. A shorter --within lessens that.",
            )


def _check_options(study: Study) -> None:
    if study.event is None:
        field = "competing" if study.competing else "within"
        raise InputError(
            f"{OPTIONS[field].flag} needs --event, the column that says how each row's follow-up "
            "ended. The target is then its length.",
            "event",
        )
    refuse_options(study, "event", _REFUSED)


def _refuse_other_roles(table: Table, study: Study, cohort: Cohort) -> None:
    """The outcome is not known at the start, so it cannot predict, weigh or split the rows."""
    named = {
        "features": study.features,
        "predictions": study.predictions,
        "weight": [study.weight],
        "group": [study.group],
        "time": [study.time],
    }
    for field, names in named.items():
        for column in map(table.find, filter(None, names)):
            if column in (cohort.event, cohort.time):
                role = "outcome" if column is cohort.event else "target"
                message = f"{quoted(column.name)} is the {role}. Remove it from"
                raise InputError(f"{message} {OPTIONS[field].flag}.", field)


def _usable(table: Table, study: Study, cohort: Cohort) -> list[Column]:
    """The columns that may become features, or be found to be a time."""
    if study.features:
        return [table.column(name, "features") for name in study.features]
    named = filter(None, (*study.drop, *study.predictions, study.group, study.weight))
    taken = {cohort.time, cohort.event, *map(table.find, named)}
    return [c for c in table.columns if not (c in taken or is_identifier(c) or is_row_number(c))]


def _weighted(
    everyone: Dataset, cohort: Cohort, within: float, where: str = ""
) -> tuple[Dataset, FollowUp]:
    """The rows whose outcome is known, under their weights; and the follow-up of all."""
    has_ending = cohort.has_ending[everyone.info.positions]
    dataset = everyone.take(np.flatnonzero(has_ending))
    follow_up = cohort.follow_up(dataset.info.positions, dataset.info.weights)
    checked_within(follow_up, within, cohort.time.name)
    notices = list(short_follow_up(follow_up, within, cohort.time.name))
    if gaps := everyone.info.positions[~has_ending].tolist():
        others = np.delete(np.arange(len(cohort.table)), gaps)
        notices += missing_target(cohort.table, cohort.event.name, others)
        dataset = replace(dataset, rows_left_out=(*dataset.rows_left_out, ("no code", len(gaps))))
    warnings = (*dataset.warnings, *(Notice(n.code, where + n.message) for n in notices))
    dataset = replace(dataset, warnings=warnings, history=None)
    return dataset.weighted_by(follow_up.censoring_weights(within)), follow_up


def _steps(within: float) -> Floats:
    return np.linspace(0, within, _POINTS + 1)[1:]
