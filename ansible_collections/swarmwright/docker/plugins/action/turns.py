# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Takes a host's turns in a run of the role swarm_network, in the order that the engine gives.

Where Ansible has a fork for every host, each waits here for its next turn, and one task does the whole run. Otherwise
a host takes what is due and makes way, and the role repeats the task. With `check`, this says how the run stands.
"""

from __future__ import annotations

import time
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError
from ansible.utils.display import Display

from ..plugin_utils.board import PLANNING, Board, Result, Turns
from .engine import ActionModule as EngineAction

OWN_OPTIONS = {"run_key", "part", "stand_ins", "check", "host", "survey", "turn", "goal"}
ANSIBLES_OWN = {"invocation", "exception", "deprecations"}
ABSENCE_SECONDS = 30
POLL_SECONDS = 0.01


class ActionModule(EngineAction):
    _supports_async = False

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> Result:
        self._variables = task_vars or {}
        self._batch = [str(host) for host in self._variables["ansible_play_batch"]]
        self._part = int(self._task.args["part"])
        self._can_wait = len(self._batch) <= min(self._variables["ansible_forks"], self._task.throttle or 1 << 30)
        stand_ins = [str(host) for host in self._task.args["stand_ins"]]
        self._board = Board(constants.DEFAULT_LOCAL_TMP, self._task.args["run_key"], self._batch, stand_ins)
        return self._check() if self._task.args.get("check") else self._attend(str(self._task.args["host"]))

    def _attend(self, host: str) -> Result:
        own: Result = {"changed": False}
        with self._board.attend(host):
            while turns := self._await_turn(host):
                self._announce(turns.queue[0]["step"])
                result = self._take(host, turns)
                # An engine that died may have been in mid-change.
                own["changed"] |= bool(result.get("changed")) or result.get("code") == "engine_died"
                if "ansible_facts" in result:
                    own["ansible_facts"] = result.pop("ansible_facts")
                result = {key: value for key, value in result.items() if key not in ANSIBLES_OWN}
                with self._board.edit() as now:
                    self._show(now, result)
                    now.record(host, result)
        return own

    def _await_turn(self, host: str) -> Turns | None:
        """A host is waited for while its process is here. Its engine keeps the deadlines."""
        while True:
            edits, turns = self._board.edits(), self._board.read()
            awaited = turns.awaited(self._part)
            if host in awaited:
                return turns
            if not awaited or not self._can_wait or not {host, *awaited} <= set(self._batch):
                return None
            seen_at = time.monotonic()
            while self._board.edits() == edits:
                time.sleep(POLL_SECONDS)
                if time.monotonic() - seen_at > ABSENCE_SECONDS:
                    if not any(self._board.is_present(other) for other in awaited):
                        return None
                    seen_at = time.monotonic()

    def _take(self, host: str, turns: Turns) -> Result:
        given = self._task.args
        # The others come from the play's module_defaults for the collection's group.
        args = {name: value for name, value in given.items() if name not in OWN_OPTIONS} | {"host": host}
        if turns.is_survey:
            module, args = "swarm_gwbridge", {**args, **given["survey"], "stage": "survey"}
        else:
            state = {"handover": turns.outcome["handover"]} if turns.planned else given["goal"]
            args = {**args, **given["turn"], **state, "run_key": given["run_key"], "answers": turns.answers}
            module = "swarm_converge"
        try:
            present = {name: value for name, value in args.items() if value is not None}
            return self.run_module(f"swarmwright.docker.{module}", present, self._variables)
        except AnsibleError as error:
            # A host that cannot be reached stays in the play: the engine decides what that means.
            return {"failed": True, "msg": str(error)}

    def _announce(self, line: str) -> None:
        if line:
            with self._board.edit() as turns:
                self._show(turns, {"taken": [line]})

    def _show(self, turns: Turns, result: Result) -> None:
        is_forecast = "parts" not in result and not result.get("failed")
        steps = [f"{number:3}. {step['step']}" for number, step in enumerate(result.get("plan", []), 1) if is_forecast]
        lines = [*result.get("overview", []), *steps, *result.get("taken", []), *result.get("summary", [])]
        for line in [*lines, *(result.get("progress", []) if Display().verbosity else [])]:
            # Every host that takes a step reports it.
            if line != turns.last_line and not self._task.no_log:
                Display().display(line, stderr="json" in constants.DEFAULT_STDOUT_CALLBACK)
            turns.last_line = line
        for warning in result.pop("warnings", []):
            # From ansible-core 2.19, a module's warning is an object.
            text = warning if isinstance(warning, str) else warning.event.msg
            if text not in turns.warnings:
                turns.warnings.append(text)
                Display().warning(text)

    def _check(self) -> Result:
        with self._board.edit() as turns:
            if turns.count == turns.count_at_check:
                for host in turns.awaited(self._part):
                    turns.record(host, {"msg": "Ansible did not run its task."})
            awaited = turns.awaited(self._part)
            turns.count_at_check = turns.count if awaited else -1
        status = {**turns.planned, **turns.outcome, "changed": False, "is_due": bool(awaited)}
        status["stand_in"] = next((host for host in awaited if host in turns.stand_ins), "")
        # Includes cannot nest without end, so passes nest only within one part of the plan.
        parts = list(range(status.get("parts", 0) if self._part == PLANNING else 0))
        status["rounds"] = parts[-1:] if self._can_wait and not turns.stand_ins else parts
        hidden = {"handover", "next", "taken", "progress", "code", "diff"}
        if not turns.queue and turns.answers:
            why = " ".join(answer["msg"] for answer in turns.answers if answer["msg"])
            status |= {"failed": True, "msg": f"{why} No manager could go on. Run this again."}
        if status.get("failed"):
            return {key: status[key] for key in ("failed", "changed", "code", "msg", "obstacles") if status.get(key)}
        if not turns.queue and turns.changed and "diff" in status:
            hidden.remove("diff")
            status["changed"] = True
        return {key: value for key, value in status.items() if key not in hidden}
