"""The lesson on generated data: the winner against the truth, and the settings of the sample."""

from dataclasses import replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.study.study import Study
from tui_eval._data.readers.square_wave import CLASSES, NUMBERS, WAVES, SquareWave, wave_named
from tui_eval._report.units import units_of_truth
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.dialogs.number import ask_number
from tui_eval._tui.plots.model_figures import fit_figure
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.methods.picks import marked_label
from tui_eval._tui.tabs.views import View
from tui_eval._tui.widgets.entries import Entries, Entry


class LessonView(View):
    """These rows are generated from a square wave plus noise. So each model's true error, the one
    that it would make on endless new rows, is known. On real data it can only be estimated.

    The solid line is the truth, and the dashed one is the winner. With two classes, the truth is
    the chance that a row is "on", and the winner's line is the class that it predicts.

    Enter changes the line under the cursor, and runs the study again. For numbers, the noise is the
    standard deviation of what is added to the wave. For classes, it is the chance that a label is
    flipped. Either way, no model can have a true error below the noise.

    French: risque réel, risque empirique, compromis biais-variance.
    """

    TITLE = "Lesson"
    QUESTION = "How close is the winner to the truth?"
    KEYS = "↑↓ move · enter change"

    def contents(self) -> ComposeResult:
        yield Horizontal(Entries(classes="inputs"), Plot())

    def applies(self) -> bool:
        return self.state.knows_truth

    @property
    def _wave(self) -> SquareWave:
        wave = wave_named(self.state.study.data or "")
        assert wave is not None
        return wave

    @property
    def _models(self) -> str | None:
        """The name of the study's grid, if it is one of the lesson's."""
        grids, chosen = self._wave.models, self.state.study.models
        named = (name for name, spec in grids.items() if chosen in ((), (spec,)))
        return next(named, None)

    def redraw(self) -> None:
        wave, data = self._wave, self.state.ran_data
        entries = [
            Entry("New sample", act=self._draw_again),
            Entry("Rows", f"{wave.rows:,}", partial(self._ask, "rows")),
            Entry("Noise", f"{wave.noise:g}", partial(self._ask, "noise")),
            Entry("Target", "two classes" if wave.classes else "a number", self._switch_target),
            Entry("Models", self._models or "your own", self._choose_models),
        ]
        self.query_one(Entries).show_entries(entries)
        if self.result is None or data is None or data.scatter is None:
            self.say(self.state.why_no_result())
            self.query_one(Plot).show("")
            return
        advice = self.state.outdated or f"Try next: {_next_step(wave, self._models)}"
        self.say(f"{_against_truth(self.result, self.winner, wave)}\n{advice}")
        self.query_one(Plot).show(fit_figure(self.result, self.winner, data.scatter))

    def _run_on(self, wave: SquareWave) -> None:
        self.session.edit(data=wave.source)
        self.session.run()

    def _draw_again(self) -> None:
        self._run_on(replace(self._wave, sample=self._wave.sample + 1))

    def _ask(self, setting: str) -> None:
        changed = partial(self._wave.with_setting, setting)
        ask_number(
            setting.capitalize(),
            getattr(self._wave, setting),
            check=changed,
            accept=lambda value: self._run_on(changed(value)),
        )

    def _switch_target(self) -> None:
        """The plan starts afresh, as models and metrics for one target may not suit the other."""
        other = NUMBERS if self._wave.classes else CLASSES
        self.session.edit(**vars(Study(data=other.source)))
        self.session.run()

    def _choose_models(self) -> None:
        grids = self._wave.models

        def accept(name: str) -> None:
            self.session.edit(models=(grids[name],))
            self.session.run()

        Choice("Models", grids, self._models).open(accept)


def _against_truth(result: Result, winner: CandidateResult, wave: SquareWave) -> str:
    units = units_of_truth(result)
    opening = f"On sample {wave.sample}, {marked_label(result, winner.index)} wins."
    if winner.true_error is None:
        return f"{opening} The true error of a blend is not worked out."
    truth = units.exact(winner.true_error)
    final = result.selected.final if result.selected else None
    estimate = final.metrics.get(units.metric.name) if final else None
    said = f"{opening} Its true error is {truth} ({units.name})."
    if estimate is None or estimate.value is None:
        return said
    value, ends = units.texts(estimate)
    return f"{said} From the rows alone, the run estimated {value}{ends and f' ({ends})'}."


def _next_step(wave: SquareWave, models: str | None) -> str:
    """The first experiment that the settings do not show to have been made."""
    usual = WAVES[wave.name]
    if wave.classes:
        return {
            "bagging": "press 3 to see more trees lower the true error. Then try boosting.",
            "boosting": "press 3 to see single cuts add up to a wave. Then set Models to one cut.",
            "one cut": "press ← for Bounds, to set Hoeffding and VC against the truth.",
        }.get(models or "", "press → twice for the confusion matrix, or set Models to bagging.")
    if wave.sample == usual.sample:
        return "press enter for a new sample, or → for the contest of methods."
    if wave.rows == usual.rows:
        return "set Rows to 400, and watch the winner close in on the truth."
    if wave.noise == usual.noise:
        return "set Noise to 1, and watch the winner grow smoother."
    return "press → to see which method chooses best, or change the Target."
