"""The action of the role swarm_network, against engines that answer from a script."""

from pathlib import Path
from typing import Any
from unittest.mock import Mock

import pytest
from ansible.errors import AnsibleConnectionFailure
from ansible.parsing.dataloader import DataLoader

from ansible_collections.swarmwright.docker.plugins.action import dispatch
from ansible_collections.swarmwright.docker.plugins.plugin_utils.switchboard import Call

Result = dict[str, Any]
MANAGER = {"reply": "survey", "next": ["n2"]}
WORKER = {"reply": "survey"}
LOST = {"failed": True, "msg": "No route."}


class Play:
    """Hosts n1 and n2 of three. Each call takes the next result."""

    def __init__(self) -> None:
        self.calls: list[Call] = []
        self.results: list[Result] = []
        self.changed = False
        self.groups = {"swarm": ["n1", "n2", "n3"]}

    def make(self, calls: list[Call], leads: bool = False) -> None:
        for call in calls:
            call.result = dict(self.results.pop(0))
            self.changed |= call.result.get("changed", False)
        self.calls += calls

    def run(self, args: Result, *results: Result) -> Result:
        self.calls, self.results = [], list(results)
        batch = ["n1", "n2"]
        variables = {"ansible_forks": 5, "ansible_play_batch": batch, "ansible_play_hosts_all": batch}
        return action({"each_host": {}, **args}).run(task_vars={**variables, "groups": self.groups})

    def plan(self, *results: Result, file: str = "") -> Result:
        return self.run({"goal": {"plan_file": file, "renumber": {}}, "group": "swarm"}, *results)


def action(args: Result) -> dispatch.ActionModule:
    return dispatch.ActionModule(Mock(args=args, throttle=0, no_log=True), Mock(), Mock(), DataLoader(), Mock(), Mock())


@pytest.fixture
def play(monkeypatch: pytest.MonkeyPatch) -> Play:
    play = Play()
    monkeypatch.setattr(dispatch, "Switchboard", lambda *_, **__: play)
    return play


def test_a_manager_plans_from_every_survey_and_the_run_goes_where_each_leader_sends_it(play: Play) -> None:
    planned = play.plan(LOST, MANAGER, {"next": ["n2"], "handover": "first", "plan": ["step"]})
    assert play.calls[-1].host == "n2"
    assert [(each["reply"], each["msg"]) for each in play.calls[-1].args["answers"]] == [
        ("", "No route."),
        ("survey", ""),
    ]
    assert "handover" not in planned

    outcome = play.run(planned, {"next": ["n1"], "handover": "second", "changed": True}, {"next": [], "nodes": []})
    assert [(call.host, call.args["handover"]) for call in play.calls] == [("n2", "first"), ("n1", "second")]
    assert outcome == {"changed": True, "plan": ["step"], "nodes": []}


@pytest.mark.parametrize(("managers", "asked"), [([], ["n3", "n1"]), (["n2", "n9"], ["n9", "n1"])])
def test_a_play_of_workers_asks_a_host_outside_it(play: Play, managers: list[str], asked: list[str]) -> None:
    play.groups["swarm_managers"] = managers
    assert play.plan(WORKER, WORKER, LOST, LOST)["failed"]
    assert [call.host for call in play.calls[2:]] == asked
    assert len(play.calls[-1].args["answers"]) == 2, "an outsider is no host of the run"


def test_when_every_leader_is_lost_the_failure_names_the_way_back(play: Play, tmp_path: Path) -> None:
    file = {"key": "way_back", "path": f"{tmp_path}/./back.json", "page": None}
    planned = play.plan(WORKER, MANAGER, {"next": ["n2", "n1"], "handover": "run", "to_save": file})
    outcome = play.run(planned, {**LOST, "changed": True}, LOST)

    assert play.calls[-1].args["answers"] == [{"host": "n2", "reply": "", "msg": "No route."}]
    assert (outcome["failed"], outcome["changed"], outcome["code"]) == (True, True, "hosts_missing")
    assert outcome["msg"].endswith(f"swarm_network_apply_plan set to {tmp_path}/back.json.")


def test_a_refusal_is_not_buried_under_its_plan(play: Play) -> None:
    refusal = {"next": [], "failed": True, "msg": "No.", "plan": ["step"], "accept": []}
    assert play.plan(WORKER, MANAGER, refusal) == {"failed": True, "changed": False, "msg": "No."}


def test_a_saved_plan_goes_to_the_manager_as_text(play: Play, tmp_path: Path) -> None:
    (tmp_path / "plan.json").write_text("{{ 6 * 7 }}")
    play.plan(WORKER, MANAGER, {"next": []}, file=str(tmp_path / "plan.json"))
    assert play.calls[-1].args["renumber"] == {"apply_plan": "{{ 6 * 7 }}"}


@pytest.mark.parametrize("is_survey", [True, False])
def test_a_bridges_options_go_only_to_its_survey(is_survey: bool) -> None:
    own = action({"each_host": {"docker_url": "unix:///own", "subnet": "auto", "unlock_key": None}, "timeout": 9})
    own._variables, own.run_module = {}, Mock(return_value={"invocation": {}})
    call = Call("n1", {"run_key": "key"}, is_survey)

    assert own.run_engine(call, {}) == {"warnings": []}
    extra = {"survey": {"subnet": "auto"}} if is_survey else {"mailbox": call.mailbox.path}
    expected = {"timeout": 9, "docker_url": "unix:///own", "run_key": "key", "host": "n1", **extra}
    assert own.run_module.call_args.args[1] == expected


def test_a_host_that_cannot_be_reached_gives_an_answer() -> None:
    own = action({"each_host": {}})
    own._variables, own.run_module = {}, Mock(side_effect=AnsibleConnectionFailure("No route."))
    assert own.run_engine(Call("n1", {}), {}) == LOST
