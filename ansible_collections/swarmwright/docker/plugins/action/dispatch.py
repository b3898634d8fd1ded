# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Runs the role swarm_network on all of a play's hosts from one task: once to plan, and once to apply."""

from __future__ import annotations

import json
import secrets
import tempfile
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.errors import AnsibleError
from ansible.utils.unsafe_proxy import wrap_var

from ..module_utils.options import CONNECTION_OPTIONS
from ..plugin_utils import errands
from ..plugin_utils.commentary import Commentary
from ..plugin_utils.errands import Errands, Result
from ..plugin_utils.switchboard import Call, Switchboard
from .engine import ActionModule as EngineAction

ANSIBLES_OWN = {"invocation", "exception", "deprecations"}
INTERNAL = {"handover", "next", "progress", "warnings"}
BULKY = {"plan", "saved_plan", "way_back", "overview", "diff", "nodes", "answered", "planned"}
"""Ansible prints all of a failure's result, and these would bury its message."""
OF_EVERY_CALL = {"restart_command", "state_dir", "daemon_config", "unlock_key", "wait_timeout"}.union(
    *([name, *option.get("aliases", [])] for name, option in CONNECTION_OPTIONS.items())
)
"""The options of a survey that are not about the bridge."""
LEAST_PATIENCE_SECONDS = 90
"""A leader that cannot be reached has stopped by then."""


class ActionModule(EngineAction):
    _supports_async = False

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> Result:
        self._variables = task_vars or {}
        if errands.in_hand:
            errands.in_hand(self)
            return {}
        args = self._task.args
        self._common = {"run_key": secrets.token_hex(20)}
        self._commentary = Commentary(is_hidden=bool(self._task.no_log))
        self._board = Switchboard(
            Errands(self._task, self._variables),
            self._commentary,
            forks=min(self._variables["ansible_forks"], self._task.throttle or 1 << 30),
            patience=max(LEAST_PATIENCE_SECONDS, _seconds(args["turn"].get("wait_timeout"))),
            common=self._common,
        )
        outcome = self._apply(Path(args["planned"]), args["way_back"]) if "planned" in args else self._plan()
        if outcome.get("failed"):
            outcome = {key: value for key, value in outcome.items() if key not in BULKY and value != []}
        # What comes from a node must never be taken for a template.
        return dict(wrap_var({key: value for key, value in outcome.items() if key not in INTERNAL}))

    def _plan(self) -> Result:
        surveys = [Call(str(host), "survey", self._common) for host in self._variables["ansible_play_batch"]]
        self._commentary.say("Survey each node")
        self._board.make(surveys)
        results = [call.result or {} for call in surveys]
        self._commentary.warn(warning for result in results for warning in result.get("warnings", []))
        stand_ins = [str(host) for host in self._task.args["stand_ins"]]
        managers = [host for result in results for host in result.get("next", [])] or [*stand_ins, surveys[0].host]

        self._commentary.say("Make the plan")
        planned = self._ask_in_turn(managers, self._task.args["goal"], [call.answer() for call in surveys], stand_ins)
        planned["changed"] = self._board.changed
        self._commentary.table(planned.get("overview", []))
        if not planned.get("next") and not planned.get("failed"):
            steps = enumerate(planned.get("plan", []), 1)
            self._commentary.table(f"{number:3}. {step['step']}" for number, step in steps)
        # Ansible removes this folder when the playbook ends.
        with tempfile.NamedTemporaryFile("w", dir=constants.DEFAULT_LOCAL_TMP, suffix=".json", delete=False) as kept:
            json.dump(planned, kept)
        return {**_with_diff(planned, planned["changed"]), "planned": kept.name}

    def _apply(self, kept: Path, way_back: str) -> Result:
        planned = outcome = json.loads(kept.read_text())
        kept.unlink()
        while outcome.get("next"):
            args = {"handover": outcome["handover"], "way_back": way_back}
            outcome = self._ask_in_turn(outcome["next"], args, [], [])
        self._commentary.table(outcome.get("summary", []))
        if "next" not in outcome and way_back and self._board.changed:
            outcome["msg"] += f" To go back, run the playbook with swarm_network_apply_plan set to {way_back}."
        changed = planned["changed"] or self._board.changed
        known = outcome if outcome.get("failed") else {**planned, **outcome}
        return _with_diff({**known, "changed": changed}, self._board.changed)

    def _ask_in_turn(self, managers: list[str], args: Result, answers: list[Result], outsiders: list[str]) -> Result:
        """The result of the first manager that has a `next`. Each is told what became of those before it."""
        for host in managers:
            call = Call(host, "turn", {**self._common, **args, "answers": answers})
            self._board.make([call], leads="handover" in args)
            result = call.result or {}
            self._commentary.warn(result.get("warnings", []))
            if "next" in result:
                return result
            if host not in outsiders:
                answers = [*answers, call.answer()]
        why = " ".join(dict.fromkeys(answer["msg"] for answer in answers if answer["msg"]))
        ending = "No manager could go on, or say how the swarm stands. Run this again once one answers."
        return {"failed": True, "code": result.get("code", "hosts_missing"), "msg": f"{why} {ending}"}

    def run_engine(self, call: Call, facts: Result) -> Result:
        """In the errand of the call's host."""
        # The others come from the play's module_defaults for the collection's group.
        args = dict(self._task.args)
        own = args.pop(call.option)
        if call.option == "survey":
            args["survey"] = {name: own.pop(name) for name in own.keys() - OF_EVERY_CALL}
        else:
            args["mailbox"] = call.mailbox.path
        args |= {**own, **call.args, "host": call.host}
        variables = {**self._variables, "ansible_facts": {**self._variables.get("ansible_facts", {}), **facts}}
        try:
            present = {name: value for name, value in args.items() if value is not None}
            result = self.run_module("swarmwright.docker.swarm_converge", present, variables)
        except AnsibleError as error:
            # A host that cannot be reached stays in the play: the engine decides what that means.
            return {"failed": True, "msg": str(error)}
        # From ansible-core 2.19, a module's warning is an object.
        result["warnings"] = [each if isinstance(each, str) else each.event.msg for each in result.get("warnings", [])]
        return {key: value for key, value in result.items() if key not in ANSIBLES_OWN}


def _with_diff(outcome: Result, is_shown: bool) -> Result:
    return {key: value for key, value in outcome.items() if key != "diff" or is_shown}


def _seconds(typed: object) -> float:
    """The engine refuses what is not a number, in better words."""
    return float(str(typed)) if str(typed).isdigit() else 0
