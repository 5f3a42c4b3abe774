"""The limits of a container or a Slurm job count, not the size of the machine."""

import os
from types import SimpleNamespace

import psutil
import pytest

from tests.samples import generated
from tests.studies import plan_of
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.resources import available_memory
from tui_eval._engine.execution.workers.choice import job_count

GB = 2**30


@pytest.fixture(autouse=True)
def system(tmp_path, monkeypatch):
    """A machine of 64 cores and 500 GB. The function writes its files."""
    monkeypatch.setattr("loky.cpu_count", lambda: 64)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=500 * GB))
    monkeypatch.setattr("tui_eval._core.support.resources._ROOT", tmp_path, raising=False)
    for name in [name for name in os.environ if name.startswith("SLURM_")]:
        monkeypatch.delenv(name)

    def write(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")

    return write


def test_without_limits_the_whole_machine_is_used():
    assert (job_count(Compute()), available_memory()) == (64, 500 * GB)


def test_the_tightest_cgroup_counts_and_its_file_cache_is_free(system):
    job = "sys/fs/cgroup/slurm/job"
    system(
        {
            "proc/self/cgroup": "0::/slurm/job/step",
            f"{job}/step/memory.max": "max",
            f"{job}/step/cpu.max": "max 100000",
            f"{job}/cpu.max": "250000 100000",
            f"{job}/memory.max": 8 * GB,
            f"{job}/memory.current": 7 * GB,
            f"{job}/memory.stat": f"anon {2 * GB}\nactive_file {GB}\ninactive_file {4 * GB}",
        }
    )
    assert (job_count(Compute()), available_memory()) == (3, 6 * GB)


def test_a_container_that_sees_its_old_style_cgroup_as_the_root(system):
    system(
        {
            "proc/self/cgroup": "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/",
            "sys/fs/cgroup/cpu/cpu.cfs_quota_us": -1,
            "sys/fs/cgroup/cpu/cpu.cfs_period_us": 100000,
            "sys/fs/cgroup/memory/memory.limit_in_bytes": 4 * GB,
            "sys/fs/cgroup/memory/memory.usage_in_bytes": 2 * GB,
            "sys/fs/cgroup/memory/memory.stat": f"inactive_file 5\ntotal_inactive_file {GB}",
        }
    )
    assert available_memory() == 3 * GB


def test_a_slurm_job_keeps_to_its_cores_where_nothing_enforces_them(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "8")
    assert job_count(Compute()) == 8
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "4")
    assert (job_count(Compute()), job_count(Compute(jobs=6))) == (4, 6)


@pytest.mark.parametrize(
    ("variable", "megabytes", "gigabytes"),
    [("SLURM_MEM_PER_NODE", 32768, 32), ("SLURM_MEM_PER_CPU", 4096, 16)],
)
def test_a_slurm_jobs_memory_less_what_is_in_use(monkeypatch, variable, megabytes, gigabytes):
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", "4")
    monkeypatch.setenv(variable, str(megabytes))
    in_use = psutil.Process().memory_info().rss
    assert available_memory() == pytest.approx(gigabytes * GB - in_use, abs=GB / 100)


def test_no_more_workers_start_than_fit_in_memory(system):
    limit = {"sys/fs/cgroup/memory.max": GB, "sys/fs/cgroup/memory.current": 0}
    system({"proc/self/cgroup": "0::/", "sys/fs/cgroup/memory.stat": "anon 0", **limit})
    assert (job_count(Compute()), job_count(Compute(), data_bytes=GB)) == (4, 1)


def test_a_plan_over_the_jobs_memory_is_refused(monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "1")
    with pytest.raises(InputError, match="GB of memory"):
        plan_of(generated(), "linear")
