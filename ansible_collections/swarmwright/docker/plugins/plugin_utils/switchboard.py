# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs engines on hosts, and carries their letters while they run. It decides nothing: the leader's engine does."""

from __future__ import annotations

import multiprocessing
import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from typing import Any

from . import notice
from .commentary import Commentary
from .errands import Errands, Result, Send
from .mailbox import Mailbox

URGENT_AT_ONCE = 64
"""An urgent round is not held to Ansible's forks, which would change its result."""
LISTEN_AFTER_SECONDS = 1
CROWD_LISTEN_AFTER_SECONDS = 5
TICK_SECONDS = 0.25
LEADERS_PAUSE, NODES_PAUSE = 0.02, 0.25


@dataclass(eq=False)
class Call:
    """One run of the engine on one host."""

    host: str
    args: Result
    is_survey: bool = False
    mailbox: Mailbox = field(default_factory=Mailbox)
    result: Result | None = None
    bookmark: str = ""
    letters_read: int = 0
    lines_shown: int = 0
    heard_at: float = 0
    runner: Connection | None = None
    listener: Connection | None = None

    def answer(self) -> Result:
        result = self.result or {}
        answer = {"host": self.host, "reply": result.get("reply", self.bookmark), "msg": result.get("msg", "")}
        return {**answer, "code": result["code"]} if "code" in result else answer


@dataclass
class Round:
    calls: list[Call]
    at_once: int
    listen_after: float
    then: Callable[[], None] = lambda: None


class Switchboard:
    def __init__(self, errands: Errands, commentary: Commentary, forks: int, patience: float, common: Result) -> None:
        """A host that cannot be reached for `patience` seconds is given up. `common` is for each call of a node."""
        self.changed = False
        self._errands, self._commentary = errands, commentary
        self._forks, self._patience, self._common = forks, patience, common
        self._rounds: list[Round] = []
        self._facts: dict[str, Result] = {}
        self._leader: Call | None = None
        playbook = multiprocessing.parent_process()
        self._playbook = playbook.pid if playbook and playbook.pid else os.getppid()

    def make(self, calls: list[Call], leads: bool = False) -> None:
        """Returns when each has its result, and so has each call that a leader has asked for."""
        self._leader = calls[0] if leads else None
        self._rounds = [Round(calls, self._forks, 0 if leads else CROWD_LISTEN_AFTER_SECONDS)]
        while self._rounds:
            if os.getppid() != self._playbook:
                # Nobody would take this task's result. The leader's listener sees this end, and tells the leader.
                os._exit(1)
            for each in list(self._rounds):
                self._advance(each)
            awaited = [call.host for each in self._rounds[-1:] for call in each.calls if call.result is None]
            self._commentary.break_silence(awaited)
            self._errands.attend(TICK_SECONDS if self._rounds else 0)

    def _advance(self, current: Round) -> None:
        waiting = [call for call in current.calls if call.result is None]
        for call in waiting[: current.at_once]:
            if call.runner is None:
                self._start(call)
                # On a busy controller, starting a whole round takes seconds.
                self._commentary.break_silence([each.host for each in waiting])
            silence = time.monotonic() - call.heard_at
            if call.listener is None and silence >= current.listen_after:
                self._listen(call)
            elif silence > self._patience:
                self._end(call, {"failed": True, "msg": f"It could not be reached for {self._patience:.0f} s."})
        if not waiting:
            self._rounds.remove(current)
            current.then()

    def _start(self, call: Call) -> None:
        facts = self._facts.get(call.host, {})
        call.heard_at = time.monotonic()
        call.runner = self._errands.start(
            call.host,
            "each_host",
            lambda action, _: dict(action.run_engine(call, facts)),
            on_news=_ignore,
            on_end=lambda result: self._end(call, result),
        )

    def _end(self, call: Call, result: Result) -> None:
        for errand in filter(None, [call.runner, call.listener]):
            self._errands.drop(errand)
        call.result = result
        # Such as the Python that Ansible has found there.
        self._facts.setdefault(call.host, {}).update(result.pop("ansible_facts", {}))
        has_died = result.get("code") == "engine_died"
        if has_died:
            self._errands.start(call.host, None, lambda action, _: call.mailbox.clear(action), _ignore, _ignore)
        # An engine that was lost may have been in mid-change.
        self.changed |= bool(result.get("changed") or has_died or (call.bookmark and "next" not in result))
        for line in result.pop("taken", [])[call.lines_shown :]:
            self._commentary.say(line)

    def _listen(self, call: Call) -> None:
        leads = call is self._leader

        def listen(action: Any, send: Send) -> Result:
            read = call.letters_read
            try:
                while True:
                    letters = call.mailbox.visit(action, read, LEADERS_PAUSE if leads else NODES_PAUSE)
                    os.kill(self._playbook, 0)
                    send({"letters": letters})
                    read += len(letters or [])
                    if letters is None:
                        time.sleep(1)
            except OSError:
                if leads:
                    call.mailbox.leave(action)
                return {}

        def ended(_result: Result) -> None:
            time.sleep(TICK_SECONDS)
            call.listener = None

        call.listener = self._errands.start(call.host, None, listen, lambda news: self._read(call, news), ended)

    def _read(self, call: Call, news: Result) -> None:
        if news["letters"] is not None:
            call.heard_at = time.monotonic()
        for letter in news["letters"] or []:
            if letter["kind"] == "line":
                call.lines_shown += 1
                self._commentary.say(letter["text"])
            elif letter["kind"] == "notice":
                notice.keep(letter["text"])
            elif letter["kind"] == "bookmark":
                call.bookmark = letter["text"]
            elif call is self._leader:
                self._begin_round(call, call.letters_read, letter)
            call.letters_read += 1

    def _begin_round(self, leader: Call, number: int, letter: Result) -> None:
        calls = [Call(each["host"], {**self._common, "work": each["work"]}) for each in letter["calls"]]

        def deliver(outcome: Result) -> None:
            def job(action: Any, _send: Send) -> Result:
                time.sleep(1 if outcome else 0)
                return {"is_delivered": leader.mailbox.answer(action, number, [call.answer() for call in calls])}

            if leader.result is None and not outcome.get("is_delivered"):
                self._errands.start(leader.host, None, job, _ignore, deliver)

        at_once = max(self._forks, URGENT_AT_ONCE) if letter["is_urgent"] else self._forks
        listen_after = LISTEN_AFTER_SECONDS if len(calls) == 1 else CROWD_LISTEN_AFTER_SECONDS
        self._rounds.append(Round(calls, at_once, listen_after, lambda: deliver({})))


def _ignore(_news: Result) -> None:
    """For an errand whose news nobody needs."""
