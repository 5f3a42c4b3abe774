"""Scoring saved winners' predictions as `tui-eval score` scores columns, and saving that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.references import PredictionColumn
from tui_eval._core.results.result import Result
from tui_eval._core.scores.predictions import Output, Predictions
from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError
from tui_eval._engine.plan.costs import with_costs
from tui_eval._engine.plan.methods import build_methods
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.plan.threshold import Threshold
from tui_eval._engine.run import run
from tui_eval._host.catalogue import Catalogue
from tui_eval._report.document.files import report_files
from tui_eval._report.result_json import json_text, to_document
from tui_eval._report.spreadsheet import csv_bytes, result_columns
from tui_eval._store import run_folder
from tui_eval._store.outputs import refuse_if_input
from tui_eval._workflow.procedure import procedure_of


@dataclass(frozen=True, eq=False)
class WinnerPredictions:
    """One winner's predictions for the dataset's rows."""

    name: str
    predictions: Predictions
    output: Output


@dataclass(frozen=True, eq=False)
class ScoredRuns:
    plan: Plan
    result: Result

    def files(self) -> dict[str, bytes]:
        return {
            run_folder.RESULT: json_text(to_document(self.result)).encode(),
            "table.csv": csv_bytes(result_columns(self.result)),
            **report_files(self.result, procedure_of(self.plan)),
        }


def metric_specs(study: Study, result: Result, catalogue: Catalogue) -> dict[str, str]:
    """By name, each of a run's metrics with its options and costs. The first selects."""
    for name in (each.name.partition(" ")[0] for each in result.metrics):
        if not catalogue.has(name, "metric"):
            raise InputError(
                f'The run was scored by "{name}", a metric from a plugin that is not loaded. '
                "Install the plugin, or name its file with --plugin."
            )
    specs = with_costs(study.metrics or [each.name for each in result.metrics], study, catalogue)
    return {key: each.spec for key, each in build_methods(specs, "metric", catalogue).items()}


def scoring_plan(
    dataset: Dataset,
    contenders: Sequence[WinnerPredictions],
    metrics: Sequence[str],
    like: Result,
    catalogue: Catalogue,
) -> Plan:
    """By those of the metrics that can judge every contender, each at its own threshold."""
    built = build_methods(metrics, "metric", catalogue).values()
    needs = {each.spec: each.instance.needs for each in built}
    outputs = {each.output for each in contenders} if dataset.classes else {"probabilities"}
    thresholds = {_threshold(each) for each in contenders}
    available: list[Output] = ["labels"]
    if "labels" not in outputs:
        available += ["scores"] if "scores" in outputs else ["scores", "probabilities"]
    if not (specs := [spec for spec, need in needs.items() if need in available]):
        raise InputError(f"Not every winner can be scored by {', '.join(needs)}.")
    # A column of probabilities is cut at the study's one threshold, and scores call no class.
    are_labels = False
    if dataset.classes and (outputs != {"probabilities"} or len(thresholds) > 1):
        are_labels = needs[specs[0]] == "labels"
        specs = [spec for spec in specs if (needs[spec] == "labels") == are_labels]
    columns = tuple(_column(each, dataset, are_labels) for each in contenders)
    dataset = replace(
        dataset, x=np.empty((len(dataset), 0)), features=(), predictions=columns, history=None
    )
    if like.data.sentence:
        # A question has its own name for the baseline, such as "the mean rate".
        name = like.baseline.label.partition("(")[2].removesuffix(")")
        dataset = replace(dataset, framing=replace(dataset.framing, baseline=name))
    study = Study(
        score_only=True,
        target=dataset.target,
        metrics=tuple(specs),
        confidence=like.confidence,
        seed=like.seed,
    )
    plan = make_plan(dataset, study, catalogue)
    # Origins say what a model may be fitted on, and nothing is fitted here.
    plan = replace(plan, dataset=replace(dataset, info=replace(dataset.info, origins=None)))
    threshold = thresholds.pop() if outputs == {"probabilities"} and len(thresholds) == 1 else None
    return plan if threshold is None else replace(plan, threshold=Threshold(threshold))


def scored(plan: Plan) -> Result:
    return run(plan, Compute(jobs=1))


def save_files(
    directory: str, files: dict[str, bytes], inputs: Sequence[str], tell: Callable[[str], None]
) -> None:
    """The folder may hold an earlier comparison or check, but no run with a study."""
    if not directory:
        raise InputError("The output folder has no name. Give it one.")
    path = Path(directory).expanduser()
    if run_folder.own_files(path) and (path / run_folder.STUDY).exists():
        raise InputError(f'"{directory}" holds a saved run. Name a new or empty folder.')
    for file in (*run_folder.own_files(path), *(path / name for name in files)):
        refuse_if_input(file, inputs)
    with run_folder.claim(path, tell) as folder:
        if earlier := folder.finish(files):
            tell(f'The folder held other results, which are now in "{earlier}".')


def _threshold(contender: WinnerPredictions) -> float | None:
    threshold = contender.predictions.threshold
    return None if threshold is None else float(threshold)


def _column(contender: WinnerPredictions, dataset: Dataset, as_labels: bool) -> PredictionColumn:
    own, positions = contender.predictions, dataset.info.positions
    values: Floats = np.eye(own.classes)[own.labels] if as_labels else own.values
    of_file = np.full((positions.max() + 1, *values.shape[1:]), np.nan)
    of_file[positions] = values
    output = contender.output if own.classes and not as_labels else "labels"
    return PredictionColumn(contender.name, output, of_file)
