"""Runs the benchmarks that are named, by default all, each on a new lab."""

import sys

import bench_outage
import bench_probe
import bench_scale
import bench_tasks
import bench_traffic
from bench_lab import ENV, lab

BENCHMARKS = {
    "tasks": bench_tasks.measure,
    "outage": bench_outage.measure,
    "scale": bench_scale.measure,
    "probe": bench_probe.measure,
    "traffic": bench_traffic.measure,
}
NODES = {"probe": 5}


def main() -> None:
    try:
        for name in sys.argv[1:] or BENCHMARKS:
            ENV["LAB_KERNEL"] = "mesh" if name == "traffic" else "host"
            lab("up", str(NODES.get(name, 3)))
            BENCHMARKS[name]()
    finally:
        lab("down")


if __name__ == "__main__":
    main()
