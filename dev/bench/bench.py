"""Runs the benchmarks that are named, by default all, each on a new lab."""

import sys

import bench_outage
import bench_probe
import bench_scale
import bench_tasks
from bench_lab import lab

BENCHMARKS = {
    "tasks": bench_tasks.measure,
    "outage": bench_outage.measure,
    "scale": bench_scale.measure,
    "probe": bench_probe.measure,
}
NODES = {"probe": 5}


def main() -> None:
    try:
        for name in sys.argv[1:] or BENCHMARKS:
            lab("up", str(NODES.get(name, 3)))
            BENCHMARKS[name]()
    finally:
        lab("down")


if __name__ == "__main__":
    main()
