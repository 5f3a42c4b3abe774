"""Which workers a run gets."""

import sys
from pathlib import Path

from tui_eval._core.errors import InputError
from tui_eval._core.study import Compute
from tui_eval._engine.eta import Eta
from tui_eval._engine.execution.workers import Workers
from tui_eval._engine.execution.workers.local import LocalWorkers
from tui_eval._engine.plan.plan import Plan
from tui_eval._host.loading import module_name

# A worker takes a few seconds to start and import its libraries.
_SECONDS_THAT_REPAY_WORKERS = 6.0


def open_workers(plan: Plan, compute: Compute, eta: Eta) -> Workers:
    _send_plugin_files_by_value(plan)
    timeout = plan.study.fit_timeout
    if compute.cluster is not None:
        return _open_cluster(plan, compute.cluster)
    jobs = job_count(compute)
    # Only a separate process can be stopped, or can crash, without ending the run.
    at_once = timeout is not None or (compute.jobs is not None and jobs > 1)

    def repays() -> bool:
        return at_once or (jobs > 1 and eta.known_seconds_left() > _SECONDS_THAT_REPAY_WORKERS)

    return LocalWorkers(plan.dataset, jobs, timeout, repays)


def job_count(compute: Compute) -> int:
    if compute.jobs is not None and compute.jobs < 1:
        raise InputError("The number of jobs must be at least 1.")
    if compute.jobs is not None:
        return compute.jobs
    from loky import cpu_count

    return int(cpu_count())


def _open_cluster(plan: Plan, address: str) -> Workers:
    if plan.study.fit_timeout is not None:
        raise InputError(
            "A fit on a cluster cannot be ended without ending its worker. Drop --fit-timeout "
            "or --cluster.",
            "fit_timeout",
        )
    try:
        from tui_eval._engine.execution.workers.cluster import ClusterWorkers
    except ModuleNotFoundError as error:
        raise InputError(
            'A cluster needs Dask. Install tui-eval with its extra: pip install ".[cluster]".'
        ) from error
    return ClusterWorkers(plan.dataset, address)


def _send_plugin_files_by_value(plan: Plan) -> None:
    """Workers cannot import a lone file, so its classes travel whole."""
    for file in plan.plugin_files:
        if module := sys.modules.get(module_name(Path(file))):
            import cloudpickle

            cloudpickle.register_pickle_by_value(module)
