"""Runs the benchmarks that are named, by default all, each on a new lab."""

import re
import sys

import bench_batches
import bench_bulk
import bench_idle
import bench_outage
import bench_probe
import bench_role
import bench_scale
import bench_tasks
import bench_traffic
from bench_lab import ENV, PROJECT, lab, run


def measure_planning() -> None:
    said = run(
        "mvn", "--batch-mode", "--quiet", "--file", str(PROJECT / "pom.xml"), "-Dquick", "test", "-Dtest=PlanBench"
    )
    print(*re.findall(r"Plan for .* ms", said), sep="\n")


BENCHMARKS = {
    "tasks": bench_tasks.measure,
    "outage": bench_outage.measure,
    "scale": bench_scale.measure,
    "bulk": bench_bulk.measure,
    "plan": measure_planning,
    "role": bench_role.measure,
    "batches": bench_batches.measure,
    "idle": bench_idle.measure,
    "probe": bench_probe.measure,
    "traffic": bench_traffic.measure,
}
NODES = {"batches": 12, "probe": 5, "idle": 5, "plan": 0, "role": 0, "scale": 1}


def main() -> None:
    try:
        for name in sys.argv[1:] or BENCHMARKS:
            ENV["LAB_KERNEL"] = "mesh" if name == "traffic" else "host"
            nodes = NODES.get(name, 3)
            lab(*(["up", str(nodes)] if nodes else ["down"]))
            BENCHMARKS[name]()
    finally:
        lab("down")


if __name__ == "__main__":
    main()
