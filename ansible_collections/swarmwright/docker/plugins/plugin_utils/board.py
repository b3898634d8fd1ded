# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Whose turn it is in a run. Ansible gives each host a process of its own, so they share this through a file."""

from __future__ import annotations

import fcntl
import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

Result = dict[str, Any]
PLANNING = -1
"""The part of the turns that come before the plan's first."""


@dataclass
class Turns:
    """A queue. A result with `next` replaces it. Any other is an answer, which the turn after it is given."""

    queue: list[Result]
    stand_ins: list[str]
    """Hosts outside the play, one of which may lead a play that has no manager."""
    is_survey: bool = True
    results: dict[str, Result] = field(default_factory=dict)
    answers: list[Result] = field(default_factory=list)
    planned: Result = field(default_factory=dict)
    outcome: Result = field(default_factory=dict)
    changed: bool = False
    count: int = 0
    """Of the results so far, and `count_at_check` of those at the last check that found a turn due."""
    count_at_check: int = -1
    last_line: str = ""
    warnings: list[str] = field(default_factory=list)

    def awaited(self, part: int) -> list[str]:
        """The hosts that have yet to take the present turn, unless that belongs to a later part."""
        if not self.queue or self.queue[0]["part"] > part:
            return []
        return [host for host in self.queue[0]["hosts"] if host not in self.results]

    def record(self, host: str, result: Result) -> None:
        self.count += 1
        self.changed |= bool(result.get("changed"))
        self.results[host] = result
        hosts = self.queue[0]["hosts"]
        if len(self.results) == len(hosts):
            results, self.results = {each: self.results[each] for each in hosts}, {}
            self._pass_on(results)

    def _pass_on(self, results: dict[str, Result]) -> None:
        (host, first), part = next(iter(results.items())), self.queue.pop(0)["part"]
        if self.is_survey:
            offers = [turn for result in results.values() for turn in result.get("next", [])]
            self.queue = offers or [{"hosts": [each], "step": "", "part": part} for each in [*self.stand_ins, host]]
            self.is_survey = False
        elif "next" in first:
            self.queue, self.outcome, self.answers = list(first["next"]), first, []
            self.planned = self.planned or first
            return
        elif part == PLANNING and host in self.stand_ins:
            return
        self.outcome["code"] = first.get("code")
        self.answers += [
            {"host": each, "reply": result.get("reply", ""), "msg": result.get("msg", "")}
            for each, result in results.items()
        ]


class Board:
    def __init__(self, folder: str, run_key: str, hosts: list[str], stand_ins: list[str]) -> None:
        self._folder = Path(folder, "swarmwright-" + _digest(run_key))
        self._folder.mkdir(exist_ok=True)
        self._file = self._folder / "turns.json"
        self._first = Turns([{"hosts": hosts, "step": "", "part": PLANNING}], stand_ins)

    def read(self) -> Turns:
        return Turns(**json.loads(self._file.read_text())) if self._file.exists() else self._first

    @contextmanager
    def edit(self) -> Iterator[Turns]:
        with (self._folder / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            turns = self.read()
            yield turns
            draft = self._file.with_suffix(".new")
            draft.write_text(json.dumps(vars(turns)))
            draft.rename(self._file)
            with (self._folder / "edits").open("a") as edits:
                edits.write(".")

    def edits(self) -> int:
        """Far cheaper to watch than the turns themselves."""
        path = self._folder / "edits"
        return path.stat().st_size if path.exists() else 0

    def attend(self, host: str) -> IO[str]:
        """The host counts as present until this is closed, or its process ends."""
        seat = (self._folder / _digest(host)).open("w")
        fcntl.flock(seat, fcntl.LOCK_EX)
        return seat

    def is_present(self, host: str) -> bool:
        with (self._folder / _digest(host)).open("w") as seat:
            try:
                fcntl.flock(seat, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
