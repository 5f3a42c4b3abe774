"""A finished run, as its folder holds it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from tui_eval._core.results.result import Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.study import Study
from tui_eval._store.held_out_file import SavedPredictions, read_predictions
from tui_eval._store.run_folder import RESULT, STUDY, finished_file
from tui_eval._store.study_file import read_study
from tui_eval._workflow.reopening import load_result


@dataclass(frozen=True, eq=False)
class SavedRun:
    name: str
    folder: Path
    result: Result

    @classmethod
    def open(cls, directory: str | Path, name: str | None = None) -> Self:
        folder = finished_file(Path(directory).expanduser(), RESULT).parent
        return cls(name or str(Path(directory)), folder, load_result(folder))

    @cached_property
    def study(self) -> Study:
        """To read its options. Nothing that it names is run."""
        return read_study(self.folder / STUDY).study

    @cached_property
    def predictions(self) -> SavedPredictions:
        return read_predictions(self.folder, self.result)


def expected_scores(result: Result) -> dict[str, Estimate]:
    """By metric, the final estimate, or else the winner's own score. Those with no value go."""
    assert result.selected and result.winner
    final = result.selected.final
    scores = final.metrics if final else result.winner.estimates.get(result.select_by, {})
    return {name: score for name, score in scores.items() if score.value is not None}
