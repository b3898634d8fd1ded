"""Runs the benchmarks that are named, by default all, on one three-node lab."""

import sys

import bench_outage
import bench_scale
import bench_tasks
from bench_lab import lab

BENCHMARKS = {"tasks": bench_tasks.measure, "outage": bench_outage.measure, "scale": bench_scale.measure}


def main() -> None:
    try:
        for name in sys.argv[1:] or BENCHMARKS:
            lab("up", "3")
            BENCHMARKS[name]()
    finally:
        lab("down")


if __name__ == "__main__":
    main()
