"""Running the study, and saving what it found."""

from dataclasses import replace
from pathlib import Path

from tui_eval._core.results.events import Event, Scored
from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Study
from tui_eval._core.support.notice import Notice
from tui_eval._tui.child.context import ChildContext, fingerprint_of

# The app cannot answer a key while it unpickles a message.
_ROWS_PER_MESSAGE = 200


def warm_up(context: ChildContext) -> None:
    """Imports what a run needs, while the file is being reviewed in the other child."""
    import tui_eval._workflow.prepare
    import tui_eval._workflow.remembered  # noqa: F401

    assert context.catalogue


def run_study(
    context: ChildContext, study: Study, saved_in: Path | None = None
) -> tuple[Result, object]:
    """Runs the study, and returns its result with the fingerprint of its data."""
    from tui_eval._workflow.remembered import run_remembered

    def relay(event: Event) -> None:
        if isinstance(event, Scored):
            for start in range(0, len(event.candidates), _ROWS_PER_MESSAGE):
                context.emit(Scored(event.candidates[start : start + _ROWS_PER_MESSAGE]))
        else:
            context.emit(event)

    context.check_file(study)
    troubles: list[str] = []
    plan = context.plan(study)
    result = run_remembered(
        plan,
        context.setup.compute,
        on_event=relay,
        cancel=context.cancelled,
        tell=troubles.append,
        folder=context.setup.state_folder,
        saved_in=saved_in,
    )
    notices = (Notice("journal", trouble) for trouble in troubles)
    return replace(result, warnings=(*result.warnings, *notices)), fingerprint_of(plan)


def export_run(
    context: ChildContext, study: Study, result: Result, fingerprint: object, folder: str
) -> None:
    from tui_eval._workflow.saving import save_run

    save_run(folder, context.plan_of_run(study, fingerprint), result, tell=context.emit)
