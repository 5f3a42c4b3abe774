"""`tui-eval run`."""

from typing import Any

import click

from tui_eval._cli.options import json_option, study_from, study_options


@click.command()
@click.argument("source", metavar="DATA|STUDY.toml")
@study_options
@json_option
@click.option("--save-splits", metavar="FILE")
def run(
    source: str,
    jobs: Any,
    cluster: Any,
    plugin_files: Any,
    debug: bool,
    as_json: bool,
    save_splits: Any,
    **options: Any,
) -> None:
    from tui_eval._cli.catalogue import load_catalogue
    from tui_eval._cli.output import print_result
    from tui_eval._core.study import Compute
    from tui_eval._engine.run import run as run_plan
    from tui_eval._workflow.prepare import prepare

    saved = study_from(source, options, plugin_files)
    plan = prepare(saved.study, load_catalogue(saved.plugin_files, debug=debug))
    print_result(run_plan(plan, Compute(jobs=jobs, cluster=cluster, debug=debug)), as_json=as_json)
