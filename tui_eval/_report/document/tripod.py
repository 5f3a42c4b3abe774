"""Which items of the TRIPOD+AI checklist a report helps with, and what is left to its author."""

from collections.abc import Iterator

from tui_eval._core.results.result import Result
from tui_eval._report.document.methods import has_threshold
from tui_eval._report.document.procedure import Procedure
from tui_eval._report.text_table import TextTable

SOURCE = (
    "Collins et al. (2024), TRIPOD+AI statement: updated guidance for reporting clinical "
    "prediction models that use regression or machine learning methods. BMJ 385, e078378."
)
_Item = tuple[str, str, str, str]
"""Its numbers, its topic, where the report covers it, and what the author must add."""


def tripod_table(result: Result, procedure: Procedure) -> TextTable:
    items = [*_setting(), *_analysis(result, procedure), *_findings(result, procedure)]
    header = ["item", "topic", "in this report", "left to the author"]
    rows = [[cell or "–" for cell in item] for item in items]
    return TextTable("The items of TRIPOD+AI (Collins et al., 2024).", header, rows, names=4)


def _setting() -> Iterator[_Item]:
    yield "1–4", "Title, abstract, background, aims", "", "All"
    yield "5, 6", "Source, dates, setting, participants", "", "All"
    yield "7", "Preparing the data", "Data; Methods", "What was done before this file"
    yield "8", "Outcome", "Data: its name and spread", "Its definition, timing and assessment"
    yield "9", "Predictors", "Data: those used and left out", "Why these, and how each was measured"
    yield "10", "Study size", "Data: the rows", "Why that many are enough"


def _analysis(result: Result, procedure: Procedure) -> Iterator[_Item]:
    scores_only = result.is_score_only
    gaps = "Data" if scores_only else "Data; Methods"
    yield "11", "Missing values", gaps, "Why they are missing"
    if scores_only:
        yield "12a–c", "Building the model", "", "Cite the study that built it"
    else:
        left = "Why these kinds of model, and how each scales its features"
        yield "12a–c", "Building and validating the model", "Methods", left
    clusters = "" if procedure.group is None else "Methods: the groups"
    yield "12d, 23b", "Differences between clusters", clusters, "Their extent, if there are any"
    yield "12e", "Measures of performance", "Methods", "Why these measures"
    yield "12f, 24", "Updating a model", "", "If it was done"
    how = ("", "All") if scores_only else ("Methods: the resampling", "The formula or code")
    yield "12g", "Computing the predictions", *how
    yield "13", "Imbalance of classes", "Data: the classes", "Any resampling before this file"
    yield "14", "Fairness", "", "All"
    cut = ("Methods: the threshold", "Why this threshold")
    yield "15", "Output of the model", *(cut if has_threshold(result) else ("", "All"))
    is_external = scores_only or procedure.test_rows is not None
    differences = "How they differ" if is_external else "Say that validation was internal"
    yield "16, 20c", "Development and evaluation data", "", differences
    yield (
        "17–19",
        "Ethics, open science, public involvement",
        "study.toml repeats the run",
        "The rest",
    )


def _findings(result: Result, procedure: Procedure) -> Iterator[_Item]:
    assert result.selected is not None and result.winner is not None
    found = [each for each in result.selected.diagnostics.values() if each.finding]
    yield "20a, 20b", "The participants", "Data", "Those excluded before this file; follow-up"
    events = "The events in each part" * (not result.is_score_only)
    yield "21", "Numbers in each analysis", "Data; Methods", events
    if result.is_score_only:
        yield "22", "The full model", "", "Cite it"
    else:
        where = "; ".join([*(e.title for e in found if e.topic == "equation"), "winner.model"])
        yield "22", "The full model", where, "How others may obtain it"
    scores = (each for own in result.winner.estimates.values() for each in own.values())
    places = ["Comparison"] * any(each.low is not None for each in scores)
    places += ["Final estimate"] * (result.selected.final is not None)
    places += ["Diagnostics"] * bool(found)
    has_subgroups = any(each.topic == "subgroups" for each in found)
    subgroups = "" if has_subgroups else "Key subgroups, which --by adds"
    yield "23a", "Performance, with intervals", "; ".join(places), subgroups
    yield (
        "25–27",
        "Interpretation, limits, use in practice",
        "Warnings" * bool(result.warnings),
        "The rest" if result.warnings else "All",
    )
