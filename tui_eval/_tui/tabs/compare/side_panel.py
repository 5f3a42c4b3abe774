"""The plots beside the table. A wide screen always has them; a narrow one, when asked."""

import asyncio

from textual import work
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.widgets import Static

from tui_eval._core.explanations.figure import Figure
from tui_eval._core.results.result import CandidateResult
from tui_eval._report.names import short_name
from tui_eval._tui.explanation import typeset
from tui_eval._tui.jobs.data import Scatter
from tui_eval._tui.plots.heat_map import Heat, HeatMap
from tui_eval._tui.plots.model_figures import fit_figure
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.compare.captions import details
from tui_eval._tui.tabs.compare.figures import curve, heat
from tui_eval._tui.tabs.compare.view import Scores
from tui_eval._tui.text import set_titles

# An option's name stands for its curve, and no option has a space in its name.
_FIT, _HEAT = "the fit", "the heat map"
_SECONDS_BEFORE_PLOTTING, _SECONDS_BETWEEN_LIVE_PLOTS = 0.04, 1.0
_MOVE = "↑↓ other fits"
_NO_GRID = "This model was tried with one setting, so there is no curve. Move to another."


class _PlotPanel(Container):
    def __init__(self) -> None:
        super().__init__(classes="panel")
        self._plot, self._heat = Plot(), HeatMap()

    def compose(self) -> ComposeResult:
        yield from (self._plot, self._heat)

    def show(self, title: str, subject: Figure | Heat | str, keys: str = "") -> None:
        set_titles(self, title, keys)
        self._heat.display = isinstance(subject, Heat)
        self._plot.display = not self._heat.display
        if isinstance(subject, Heat):
            self._heat.show(subject)
        else:
            self._plot.show(subject)


class SidePanel(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self._upper, self._lower = _PlotPanel(), _PlotPanel()
        self._details = Static(classes="panel")
        self._subject: tuple[Scores, CandidateResult, Scatter | None] | None = None
        self._due: set[float] = set()
        self.place: int | None = None
        """Among the plots of the cursor's candidate. `None` until one is asked for."""

    def compose(self) -> ComposeResult:
        yield from (self._upper, self._lower, self._details)

    def forget_run(self) -> None:
        self._subject = None

    def follow(
        self, scores: Scores, row: CandidateResult, scatter: Scatter | None, *, is_live: bool
    ) -> None:
        """It draws a little later, so that the cursor moves at once and held keys queue nothing."""
        is_first, self._subject = self._subject is None, (scores, row, scatter)
        self.display = self._is_wide or self.place is not None
        wait = _SECONDS_BETWEEN_LIVE_PLOTS if is_live and not is_first else _SECONDS_BEFORE_PLOTTING
        if self.display and wait not in self._due:
            self._due.add(wait)
            self._draw_after(wait)

    def turn(self) -> None:
        """To the next plot, or after the last to none."""
        shown = (self.place or 0) if self._is_wide else self.place
        following = 0 if shown is None else shown + 1
        self.place = following if following < max(len(self._plots()), 1) else None

    @property
    def _is_wide(self) -> bool:
        return self.screen.has_class("-wide")

    def _plots(self) -> list[str]:
        if self._subject is None:
            return []
        scores, row, scatter = self._subject
        axes = scores.grids[row.grid].axes
        fit = [_FIT] if scatter is not None and not self._is_wide else []
        return [*fit, *([_HEAT] if len(axes) > 1 else []), *axes]

    @work
    async def _draw_after(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
        self._due.discard(seconds)
        if self._subject is not None:
            self._draw(*self._subject)

    def _draw(self, scores: Scores, row: CandidateResult, scatter: Scatter | None) -> None:
        plots = self._plots()
        place = min(self.place or 0, len(plots) - 1)
        keys = f"v plot {place + 1} of {len(plots)}" if len(plots) > 1 else ""
        has_details = self._is_wide and scatter is None
        self._upper.display = bool(plots) or not has_details
        self._details.set_class(not plots, "alone")
        if not plots:
            self._upper.show(short_name(row), _NO_GRID)
        elif plots[place] == _FIT and scatter is not None:
            self._upper.show(
                short_name(row),
                fit_figure(scores.result, row, scatter),
                " · ".join(filter(None, (_MOVE, keys))),
            )
        elif plots[place] == _HEAT:
            has_gaps = any(each.family == row.family for each in scores.result.dropped)
            keys = " · ".join(filter(None, ("- fell behind early" * has_gaps, keys)))
            self._upper.show(f"{row.family}: fuller is better", heat(scores, row), keys)
        else:
            title = f"{row.family}: {scores.name} against {plots[place]}"
            self._upper.show(title, curve(scores, row, plots[place]), keys)
        self._lower.display = self._is_wide and scatter is not None
        self._details.display = has_details
        if self._lower.display and scatter is not None:
            self._lower.show(short_name(row), fit_figure(scores.result, row, scatter), _MOVE)
        if self._details.display:
            self._details.update(typeset([details(row, scores.result)]), layout=False)
