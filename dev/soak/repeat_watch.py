"""Connects from each running task of a service to every other, and times how long any two are cut off.

Tasks and addresses are read from each node's own daemon, because Swarm's DNS hides the peers that gossip has lost.
"""

import ctypes
import itertools
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from soak_lab import Lab, LabError

PORT = 80
PAUSE = 0.25
PATIENCE = 0.5
_CLONE_NEWNET = 0x40000000
_LIBC = ctypes.CDLL(None)


@dataclass(frozen=True)
class Task:
    node: int
    container: str
    addresses: dict[str, str] = field(compare=False)  # By the ID of the overlay.
    namespace: Path = field(compare=False)


@dataclass(frozen=True, order=True)
class Gap:
    seconds: float = 0
    words: str = "never"


def running_tasks(lab: Lab, nodes: range, service: str) -> set[Task]:
    tasks = set()
    for node in nodes:
        root = Path(f"/proc/{(lab.home(node) / 'init.pid').read_text().strip()}/root")
        # A daemon that restarts has been drained, and a container may end between the two calls.
        with suppress(LabError):
            for listed in lab.api(node, "/containers/json"):
                if listed["Labels"].get("com.docker.swarm.service.name") != service:
                    continue
                if key := lab.api(node, f"/containers/{listed['Id']}/json")["NetworkSettings"]["SandboxKey"]:
                    networks = listed["NetworkSettings"]["Networks"].values()
                    addresses = {network["NetworkID"]: network["IPAddress"] for network in networks}
                    tasks.add(Task(node, listed["Id"], addresses, root / "run/docker/netns" / Path(key).name))
    return tasks


def reaches(pair: tuple[Task, Task]) -> bool:
    """On any overlay that the two share. The calling thread stays in the first task's namespace."""
    source, target = pair
    with suppress(OSError), source.namespace.open() as namespace:
        if _LIBC.setns(namespace.fileno(), _CLONE_NEWNET) == 0:
            for network in source.addresses.keys() & target.addresses.keys():
                with suppress(OSError), socket.socket() as connection:
                    connection.settimeout(PATIENCE)
                    connection.connect((target.addresses[network], PORT))
                    return True
    return False


def try_pairs(tasks: set[Task]) -> dict[tuple[Task, Task], bool]:
    pairs = list(itertools.permutations(tasks, 2))
    # The threads end here, so that none keeps a namespace alive.
    with ThreadPoolExecutor(len(pairs) or 1) as pool:
        return dict(zip(pairs, pool.map(reaches, pairs), strict=True))


class Watch:
    """Starts at once."""

    def __init__(self, lab: Lab, nodes: range, service: str) -> None:
        self.connections = 0
        self.longest = Gap()
        self._lab, self._nodes, self._service = lab, nodes, service
        self._ended = threading.Event()
        self._work = ThreadPoolExecutor(1).submit(self._watch)

    def end(self) -> None:
        self._ended.set()
        self._work.result(timeout=120)

    def _watch(self) -> None:
        cut_since: dict[tuple[Task, Task], float] = {}
        tasks: set[Task] = set()
        while not self._ended.wait(PAUSE):
            began = time.time()
            tried = try_pairs(tasks)
            ended = time.time()
            tasks = running_tasks(self._lab, self._nodes, self._service)
            self.connections += sum(tried.values())
            # A failure counts only if both tasks outlived it.
            failed = [pair for pair, reached in tried.items() if not reached and tasks.issuperset(pair)]
            # The strategy "rolling" takes tasks off their overlay on purpose, and its plan says so.
            cut = [(source, target) for source, target in failed if source.addresses.keys() & target.addresses.keys()]
            cut_since = {pair: cut_since.get(pair, began) for pair in cut}
            for (source, target), since in cut_since.items():
                clock = time.strftime("%H:%M:%S", time.localtime(since))
                self.longest = max(self.longest, Gap(ended - since, f"n{source.node} to n{target.node}, from {clock}"))
