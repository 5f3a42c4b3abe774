"""How fast is a study, beside its peers on the same data and splits?

    python benchmarks/speed.py [NAME ...]

Prints Markdown tables. Without names it runs everything; --list shows the names. The exit status is
1 if a target is missed or the answers differ, and standard error says where.
"""

import argparse
import os
import platform
import sys
from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
import sklearn
import speed_auc
import speed_lightgbm
import speed_scale
from speed_comparison import COLUMNS, compare
from speed_timing import Row, print_table
from speed_workloads import WORKLOADS
from threadpoolctl import threadpool_limits

Measure = Callable[[], Iterable[Row]]
TABLES: list[tuple[str, tuple[str, ...], dict[str, Measure]]] = [
    (
        "Beside scikit-learn",
        COLUMNS,
        {name: partial(compare, workload) for name, workload in WORKLOADS.items()},
    ),
    (
        "Other measures",
        speed_scale.COLUMNS,
        speed_lightgbm.MEASURES | speed_auc.MEASURES | speed_scale.MEASURES,
    ),
]


def main() -> int:
    known = [name for *_, measures in TABLES for name in measures]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--list", action="store_true", help="show the names and stop")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(known):
        parser.error(f"unknown: {', '.join(sorted(unknown))}. Choose from: {', '.join(known)}")
    if arguments.list:
        print(*known, sep="\n")
        return 0

    print(
        f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"NumPy {np.__version__}, scikit-learn {sklearn.__version__}"
    )
    status = 0
    for title, columns, measures in TABLES:
        if chosen := [m for name, m in measures.items() if name in (arguments.names or known)]:
            print(f"\n## {title}\n")
            status |= print_table(columns, (row for measure in chosen for row in measure()))
    return status


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
