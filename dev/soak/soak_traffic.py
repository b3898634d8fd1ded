"""Requests from outside the nodes, throughout a round."""

import json
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from soak_furnishings import Furnishings
from soak_lab import NODES, PROJECT, Lab, run
from soak_workload import OVERLAY

FOLDER = PROJECT / "molecule/traffic"
# Each service's port, and its other flags.
SERVED = {"front": (8070, [f"--network={OVERLAY}"]), "lone": (8071, [])}
_CLIENT = ("exec", "sw", sys.executable, str(FOLDER / "client.py"))


def deploy_served(lab: Lab) -> None:
    for name, (port, flags) in SERVED.items():
        # A drain would take both tasks, were they on one node.
        options = ["--replicas=2", "--replicas-max-per-node=1", f"--publish={port}:80", *flags]
        run("env", f"LAB={lab.name}", FOLDER / "deploy", name, *options, timeout=600)


@contextmanager
def traffic(lab: Lab, furnishings: Furnishings, folder: Path) -> Iterator[list[str]]:
    """Afterwards the list says which requests were lost. It fails unless every node answers, before and after."""
    hidden = furnishings.nodes_with("ufw-docker")
    urls = [f"http://198.18.0.{node}:{port}" for port, _ in SERVED.values() for node in NODES if node not in hidden]
    lab(*_CLIENT, "ready", *urls, timeout=400)
    lost: list[str] = []
    stop, seen = folder / "stop", folder / "traffic.json"
    with seen.open("w") as output, subprocess.Popen(lab.command(*_CLIENT, "watch", str(stop), *urls), stdout=output):
        try:
            yield lost
        finally:
            stop.touch()
    for url, counts in json.loads(seen.read_text()).items():
        lost += [f"{url} lost {len(counts['errors'])} requests, from {first}" for first in counts["errors"][:1]]
    lab(*_CLIENT, "ready", *urls, timeout=400)
