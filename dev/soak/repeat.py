"""Renumbers healthy swarms again and again. Exits with 1 on a false alarm, or if running tasks were cut off."""

import argparse
import os
import re
import shutil
import signal
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from ipaddress import IPv4Network
from pathlib import Path

from repeat_watch import Gap, Watch, running_tasks, try_pairs
from soak_lab import PROJECT, Lab, LabError, eventually, run
from soak_operations import Role
from soak_runs import SUCCESS, Run
from soak_workload import create_service

KEPT = PROJECT / "build/repeat"
SHAPES = ("1/1", "2/1", "3/1", "3/3", "5/3")
# Where Docker puts the networks of a new swarm, and the two ranges between which they then move.
FIRST_RANGES = ("10.0.0.0/16", "172.16.0.0/14")
POOLS = ("172.20.0.0/14", "172.24.0.0/14")
STRATEGIES = ("stop", "rolling", "rolling", "stop")
OVERLAY, WATCHED = "shop", "peer"
SECONDS_PER_NODE = 400


@dataclass(frozen=True)
class Shape:
    nodes: range
    managers: int

    def __str__(self) -> str:
        return f"{len(self.nodes)}/{self.managers}"


@dataclass(frozen=True)
class Report:
    gap: Gap
    problems: list[str]


def shape_of(text: str) -> Shape:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[2]) <= int(match[1]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of nodes and of managers among them, such as 5/3")
    return Shape(range(1, int(match[1]) + 1), int(match[2]))


def build(lab: Lab, shape: Shape) -> None:
    lab("up", len(shape.nodes), shape.managers, timeout=1800)
    lab.docker(1, "network", "create", "--driver", "overlay", OVERLAY)
    create_service(lab, WATCHED, f"--mode global --network {OVERLAY}", "httpd", "-f")
    create_service(lab, "web", f"--replicas 2 --publish 8080:80 --network {OVERLAY}", "httpd", "-f")
    eventually(lambda: require_connected(lab, shape), 120)


def require_connected(lab: Lab, shape: Shape) -> None:
    for service, wanted in ((WATCHED, len(shape.nodes)), ("web", 2)):
        if (found := len(running_tasks(lab, shape.nodes, service))) != wanted:
            raise LabError(f"{service} has {found} of {wanted} tasks")
    if not all(try_pairs(running_tasks(lab, shape.nodes, WATCHED)).values()):
        raise LabError(f"some tasks of {WATCHED} do not reach each other")


def unmoved(lab: Lab, shape: Shape, pool: str) -> Iterator[str]:
    for node in shape.nodes:
        for name in ("bridge", "docker_gwbridge", "ingress", OVERLAY):
            subnet = lab.api(node, f"/networks/{name}")["IPAM"]["Config"][0]["Subnet"]
            if not IPv4Network(subnet).subnet_of(IPv4Network(pool)):
                yield f"{name} on n{node} is at {subnet}, outside {pool}"


def play(lab: Lab, shape: Shape, number: int, options: argparse.Namespace, folder: Path) -> Report:
    pool, left = POOLS[(number - 1) % 2], POOLS[number % 2]
    strategy = options.strategy or STRATEGIES[(number - 1) % len(STRATEGIES)]
    goal = {"swarm_network_reserved_subnets": [*FIRST_RANGES, left], "swarm_network_pool": [pool]}
    requests = (
        Role("renumber", {**goal, "swarm_network_strategy": strategy}, {}),
        Role("audit", {**goal, "swarm_audit_fail_on": "warning", "swarm_audit_probe": True}, {}),
    )
    problems = []
    watch = Watch(lab, shape.nodes, WATCHED)
    try:
        for request in requests:
            result = Run(lab, 1, request, folder / request.playbook).result(SECONDS_PER_NODE * len(shape.nodes))
            if result.outcome != SUCCESS:
                problems.append(f"{request.playbook} ended in {result.outcome}: {result.message}")
        require_connected(lab, shape)
        problems.extend(unmoved(lab, shape, pool))
    except LabError as error:
        problems.append(str(error))
    finally:
        watch.end()
    if len(shape.nodes) > 1 and not watch.connections:
        problems.append("the watch made no connection")
    if watch.longest.seconds > options.limit:
        problems.append(f"two running tasks were cut off for more than {options.limit:g} s")
    return Report(watch.longest, problems)


def repeat(lab: Lab, shape: Shape, options: argparse.Namespace) -> Iterator[Report]:
    build(lab, shape)
    for number in range(1, options.rounds + 1):
        folder = KEPT / f"{len(shape.nodes)}-{shape.managers}-{number}"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        began = time.monotonic()
        report = play(lab, shape, number, options, folder)
        print(
            f"{shape}, round {number}: {'FAILED' if report.problems else 'ok'} in {time.monotonic() - began:.0f} s; "
            f"cut off for {report.gap.seconds:.1f} s ({report.gap.words})",
            *report.problems,
            sep="\n  - ",
            flush=True,
        )
        if report.problems:
            for node in shape.nodes:
                shutil.copyfile(lab.home(node) / "log", folder / f"dockerd-n{node}.log")
        yield report


def main() -> int:
    parser = argparse.ArgumentParser(prog="dev/soak/repeat", description=__doc__)
    parser.add_argument("shapes", nargs="*", type=shape_of, help=f"nodes/managers (default: {' '.join(SHAPES)})")
    parser.add_argument("--rounds", type=int, default=4, help="renumberings of each swarm (default: 4)")
    parser.add_argument("--strategy", choices=sorted(set(STRATEGIES)), help="for every round (default: both in turn)")
    parser.add_argument("--limit", type=float, default=5, help="seconds for which tasks may be cut off (default: 5)")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    lab = Lab(os.environ.get("LAB", f"repeat{os.getpid()}"), Path(run(PROJECT / "dev/jar", timeout=900)))
    try:
        reports = [
            report for shape in options.shapes or map(shape_of, SHAPES) for report in repeat(lab, shape, options)
        ]
    finally:
        lab("down")
    failed = sum(bool(report.problems) for report in reports)
    longest = max(report.gap for report in reports)
    print(
        f"{failed} of {len(reports)} rounds failed. Two running tasks were cut off for {longest.seconds:.1f} s at most."
    )
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except LabError as error:
        sys.exit(f"repeat: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
