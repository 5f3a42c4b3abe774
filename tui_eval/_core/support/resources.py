"""The cores and memory that this process may use, within a container's or a Slurm job's limits."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path

import psutil

_ROOT = Path("/")
# The files of the limit and the usage, and the prefix in memory.stat, by version of cgroups.
_MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
_NO_LIMIT = (OSError, ValueError)
"""What reading a limit raises where there is none: the file is absent, or holds "max"."""


def available_cores() -> int:
    from loky import cpu_count

    # loky knows the affinity and the quota of the top cgroup, but not those below it.
    limits = [int(cpu_count()), _slurm("CPUS_PER_TASK") or _slurm("CPUS_ON_NODE")]
    for folder in _cgroups("cpu"):
        with contextlib.suppress(*_NO_LIMIT):
            quota, period = map(int, (folder / "cpu.max").read_text().split())
            limits.append(math.ceil(quota / period))
    return min(filter(None, limits))


def available_memory() -> int:
    """The bytes that this process may still take."""
    free = [psutil.virtual_memory().available]
    for folder in _cgroups("memory"):
        for limit, usage, prefix in _MEMORY_FILES:
            with contextlib.suppress(*_NO_LIMIT):
                left = int((folder / limit).read_text()) - int((folder / usage).read_text())
                free.append(left + _file_cache(folder, prefix))
    if megabytes := _slurm("MEM_PER_NODE") or _slurm("MEM_PER_CPU") * _slurm("CPUS_ON_NODE"):
        free.append(megabytes * 2**20 - psutil.Process().memory_info().rss)
    return max(min(free), 0)


def _file_cache(folder: Path, prefix: str) -> int:
    """The group's file cache, which counts as used memory but is freed on demand."""
    counts = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
    return sum(int(counts.get(f"{prefix}{name}_file", 0)) for name in ("active", "inactive"))


def _cgroups(controller: str) -> Iterator[Path]:
    """The folders of this process's control group and of those above it. Some may not exist."""
    with contextlib.suppress(OSError):
        for line in (_ROOT / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                top, own = _ROOT / "sys/fs/cgroup" / controllers, Path(path.lstrip("/"))
                yield from (top / group for group in (own, *own.parents))


def _slurm(name: str) -> int:
    text = os.environ.get(f"SLURM_{name}", "")
    return int(text) if text.isdecimal() else 0
