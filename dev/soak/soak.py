"""Changes a real swarm's networks under faults, one round for each seed. Exits with 1 if any round fails."""

import argparse
import json
import math
import os
import re
import shutil
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import groupby
from pathlib import Path

from soak_checks import lost_data, unrest
from soak_faults import FAULTS
from soak_furnishing_checks import broken_furnishings, lost_rows
from soak_furnishings import Furnishings, furnish
from soak_lab import NODES, PROJECT, Lab, LabError, run
from soak_operations import OPERATIONS
from soak_round import Draw, Report, Round, draw
from soak_traffic import deploy_served
from soak_workload import deploy

KEPT = PROJECT / "build/soak"


def seed_range(text: str) -> range:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    if not match or not (seeds := range(int(match[1]), int(match[2] or match[1]) + 1)):
        raise argparse.ArgumentTypeError(f"{text!r} is neither a seed, such as 7, nor a range, such as 1-200")
    return seeds


def build(lab: Lab, furnishings: Furnishings, has_traffic: bool) -> None:
    print(f"A new lab: {furnishings}", flush=True)
    lab.up()
    deploy(lab)
    furnish(lab, furnishings)
    if has_traffic:
        deploy_served(lab)
    if problems := [*unrest(lab), *lost_data(lab), *lost_rows(lab, furnishings), *broken_furnishings(lab, furnishings)]:
        raise LabError(f"the new lab is not sound: {problems}")


def play(lab: Lab, drawn: Draw) -> Report:
    folder = KEPT / str(drawn.seed)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    logs = {node: lab.home(node) / "log" for node in NODES}
    offsets = {node: log.stat().st_size for node, log in logs.items()}
    report = Round(lab, drawn, folder).play()
    if report.problems:
        (folder / "report.json").write_text(json.dumps(asdict(report), indent=2))
        for node, log in logs.items():
            (folder / f"dockerd-n{node}.log").write_bytes(log.read_bytes()[offsets[node] :])
    else:
        shutil.rmtree(folder)
    return report


def soak(lab: Lab, draws: list[Draw], deadline: float) -> Iterator[Report]:
    sound = False
    for index, drawn in enumerate(draws):
        if time.monotonic() > deadline:
            print(f"The time is up: {len(draws) - index} rounds were not started.")
            return
        if not sound or drawn.furnishings != draws[index - 1].furnishings:
            build(lab, drawn.furnishings, drawn.has_traffic)
        print(drawn, flush=True)
        began = time.monotonic()
        report = play(lab, drawn)
        sound = not report.problems
        outcomes = ", ".join(result.outcome for result in report.results)
        print(f"  {'ok' if sound else 'FAILED'} in {time.monotonic() - began:.0f} s; {fault_of(report)}: {outcomes}")
        print("".join(f"  - {problem}\n" for problem in report.problems), end="", flush=True)
        yield report


def fault_of(report: Report) -> str:
    return report.draw.fault if report.landed or report.draw.fault == "none" else "none (the run ended first)"


def summarize(reports: list[Report]) -> None:
    columns: dict[str, Callable[[Report], str]] = {
        "Operation": lambda report: report.draw.operation,
        "Fault": fault_of,
        "First run's outcome": lambda report: report.results[0].outcome if report.results else "not run",
    }
    failures = [report for report in reports if report.problems]
    for title, key in columns.items():
        print(f"\n{title:30}rounds  failed")
        failed = Counter(map(key, failures))
        for name, count in sorted(Counter(map(key, reports)).items()):
            print(f"{name:30}{count:6}{failed[name]:8}")
    print(f"\n{len(failures)} of {len(reports)} rounds failed.")
    for report in failures:
        print(f"  {KEPT / str(report.draw.seed)}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="dev/soak/run", description=__doc__)
    parser.add_argument("seeds", nargs="+", type=seed_range, help="seeds and ranges, such as 7 or 1-200")
    parser.add_argument("--minutes", type=float, default=math.inf, help="start no round after this long")
    parser.add_argument("--operation", choices=OPERATIONS, help="instead of the one that each seed draws")
    parser.add_argument("--fault", choices=FAULTS, help="instead of the one that each seed draws")
    parser.add_argument("--bare", action="store_true", help="instead of the furnishings that each seed draws")
    parser.add_argument("--traffic", action="store_true", help="send requests, and draw operations that lose none")
    parser.add_argument("--list", action="store_true", help="print what each seed draws, and run nothing")
    options = parser.parse_args()
    given = (options.operation, options.fault, options.bare, options.traffic)
    draws = [draw(seed, *given) for seeds in options.seeds for seed in seeds]
    if options.list:
        for furnishings, alike in groupby(draws, key=lambda drawn: drawn.furnishings):
            print(f"A lab: {furnishings}", *alike, sep="\n")
        return 0

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    jar = Path(run(PROJECT / "dev/jar", timeout=900))
    lab = Lab(os.environ.get("LAB", f"soak{os.getpid()}"), jar, "mesh" if options.traffic else "host")
    reports: list[Report] = []
    try:
        for report in soak(lab, draws, time.monotonic() + 60 * options.minutes):
            reports.append(report)
    finally:
        summarize(reports)
        lab("down")
    return 1 if any(report.problems for report in reports) else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except LabError as error:
        sys.exit(f"soak: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
