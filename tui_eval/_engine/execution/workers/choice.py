"""Which workers a run gets."""

from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.resources import available_cores, available_memory
from tui_eval._engine.eta import Eta
from tui_eval._engine.execution.workers import Workers
from tui_eval._engine.execution.workers.local import LocalWorkers
from tui_eval._engine.plan.plan import Plan

# A worker takes a few seconds to start and import its libraries.
_SECONDS_THAT_REPAY_WORKERS = 6.0
# From here on, the rounds of a default run always take longer than that.
_ROWS_THAT_REPAY_WORKERS = 2_000
# A worker's memory: its libraries, and three copies of the data (the dataset, a training part, and
# that part as the family prepares it).
_BYTES_OF_A_WORKER, _COPIES_OF_THE_DATA = 250 * 2**20, 3


def open_workers(plan: Plan, compute: Compute, eta: Eta) -> Workers:
    timeout = plan.study.fit_timeout
    if compute.cluster is not None:
        return _open_cluster(plan, compute.cluster)
    jobs = job_count(compute, plan.dataset.x.nbytes)
    is_long = plan.round_count > 2 and len(plan.dataset) >= _ROWS_THAT_REPAY_WORKERS
    is_worth_it = compute.jobs is not None or is_long
    # Only a separate process can be stopped, or can crash, without ending the run.
    is_limited = plan.study.time_limit is not None and plan.round_count > 1
    at_once = is_limited or timeout is not None or (jobs > 1 and is_worth_it)

    def repays() -> bool:
        # Each later round is taken to cost no less than the one that has been timed.
        seconds = eta.known_seconds_left() * plan.round_count
        return at_once or (jobs > 1 and seconds > _SECONDS_THAT_REPAY_WORKERS)

    return LocalWorkers(plan.dataset, jobs, timeout, repays)


def job_count(compute: Compute, data_bytes: int = 0) -> int:
    """As asked, or else as many workers as the cores and the memory allow."""
    if compute.jobs is not None and compute.jobs < 1:
        raise InputError("The number of jobs must be at least 1.")
    if compute.jobs is not None:
        return compute.jobs
    in_memory = available_memory() // (_BYTES_OF_A_WORKER + _COPIES_OF_THE_DATA * data_bytes)
    return max(min(available_cores(), in_memory), 1)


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
