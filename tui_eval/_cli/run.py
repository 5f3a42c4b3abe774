"""`tui-eval run`."""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

from tui_eval._cli.catalogue import load_catalogue
from tui_eval._cli.interruption import Interrupted, stop_requested
from tui_eval._cli.options import (
    GroupedCommand,
    cluster_option,
    debug_option,
    jobs_option,
    json_option,
    plugin_option,
    study_from,
    study_options,
    trust_option,
)
from tui_eval._cli.output import print_result, say
from tui_eval._cli.progress import progress_bar, reading_bar
from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.errors import Cancelled
from tui_eval._store.model_file import needs_trust
from tui_eval._store.run_folder import MODEL
from tui_eval._workflow.prepare import prepare
from tui_eval._workflow.saving import open_run, save_splits


@click.command(cls=GroupedCommand)
@click.argument("source", metavar="DATA|STUDY.toml")
@json_option
@click.option("--out", metavar="DIR", help="Save the run, its report and its winner; or resume.")
@click.option("--save-splits", "splits_out", metavar="FILE", help="Write the splits as JSON.")
@study_options("run")
@jobs_option
@cluster_option
@plugin_option
@trust_option
@debug_option
def run(
    source: str,
    as_json: bool,
    out: str | None,
    splits_out: str | None,
    jobs: int | None,
    cluster: str | None,
    plugin_files: tuple[str, ...],
    trust: bool,
    debug: bool,
    **options: Any,
) -> None:
    """Compare models on DATA, pick one, and estimate its error on new rows.

    DATA is a CSV, text, Excel, Parquet, JSON, ARFF, Stata, SPSS or SAS file, - for standard input,
    or a demo such as demo:breast-cancer. Options given beside a study file replace its own.
    """
    saved = study_from(source, options, plugin_files, trust=trust)
    catalogue = load_catalogue(saved.plugin_files, debug=debug)
    with reading_bar() as on_reading:
        plan = prepare(saved.study, catalogue, on_reading=on_reading)
    compute = Compute(jobs=jobs, cluster=cluster, debug=debug)
    with open_run(plan, out, say) as job:
        if splits_out is not None:
            save_splits(plan, splits_out, source)
        try:
            with progress_bar() as show:
                result = job.run(compute, on_event=show, cancel=stop_requested.is_set)
        except (Interrupted, Cancelled):
            if out is not None:
                say(f'The finished fits are kept in "{out}". The same command resumes.')
            raise
        # Saved first, as nobody may be reading; printed anyway, as the disk may be full.
        try:
            job.save(result)
        except Exception:
            print_result(result, as_json=as_json)
            raise
    print_result(result, as_json=as_json)
    if not as_json:
        sys.stdout.flush()
        say(_about_saving(result, out, plan.study))


def _about_saving(result: Result, out: str | None, study: Study) -> str:
    """Where the run was saved, or how to save it. It is no part of the result."""
    if out is None:
        return f"Add --out DIR to save a report{'' if result.is_score_only else ' and the model'}."
    report = f"Saved. Read {Path(out, 'report.html')}"
    if not (model := Path(out, MODEL).expanduser()).exists():
        return report
    trust = " --trust" if needs_trust(model) else ""
    coverage = "" if result.data.classes else " --coverage 0.9"
    rows = " NEW.csv" if study.horizon is None or study.known else ""
    return f"{report}, or: tui-eval predict {shlex.quote(out)}{rows}{coverage}{trust}"
