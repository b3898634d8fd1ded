"""How a task's options become a request, and the engine's output a result."""

import datetime
import json
from typing import Any

import pytest
from ansible.module_utils.common.arg_spec import ArgumentSpecValidator

from ansible_collections.swarmwright.docker.plugins.module_utils.engine import read_result
from ansible_collections.swarmwright.docker.plugins.module_utils.launcher import STARTED
from ansible_collections.swarmwright.docker.plugins.module_utils.options import canonical, spec_of, tidy
from ansible_collections.swarmwright.docker.plugins.plugin_utils import direct

NETWORK = spec_of("docker_network")


@pytest.mark.parametrize(
    ("given", "clean"),
    [
        ({"strategy": " Stop "}, {"strategy": "stop"}),
        ({"name": " Web "}, {"name": " Web "}),
        ({"strategy": None}, {}),
        ({"containers": "a, b,"}, {"containers": ["a", "b"]}),
        ({"ipam_config": {"subnet": "auto", "gateway": None}}, {"ipam_config": [{"subnet": "auto"}]}),
    ],
)
def test_options_are_taken_as_people_type_them(given: dict[str, Any], clean: dict[str, Any]) -> None:
    assert tidy(given, NETWORK, []) == clean


def test_a_misspelt_option_is_kept_for_ansible_to_refuse_and_gets_a_guess_at_any_depth() -> None:
    guesses: list[str] = []
    given = {"drivr": "x", "_ansible_debug": True, "ipam_config": [{"subent": "y"}]}

    assert tidy(given, NETWORK, guesses) == given
    assert guesses == [
        "Unknown option 'drivr': did you mean 'driver'?",
        "Unknown option 'subent': did you mean 'subnet'?",
    ]


@pytest.mark.parametrize(("variable", "timeout"), [("7", 7), ("", 60)])
def test_an_empty_variable_of_dockers_is_unset(monkeypatch: pytest.MonkeyPatch, variable: str, timeout: int) -> None:
    monkeypatch.setenv("DOCKER_TIMEOUT", variable)
    assert ArgumentSpecValidator(NETWORK).validate({"name": "web"}).validated_parameters["timeout"] == timeout


def test_a_request_has_neither_aliases_nor_unset_options() -> None:
    params = {
        "name": "web",
        "network_name": "web",
        "driver": None,
        "ipam_config": [{"subnet": "auto", "gateway": None}],
    }
    assert canonical(params, NETWORK) == {"name": "web", "ipam_config": [{"subnet": "auto"}]}


def test_a_direct_call_leaves_dockers_variables_to_the_node(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("DOCKER_HOST", "unix:///of/the/controller")
    call = direct.prepare("swarmwright.docker.docker_network", {"network_name": "web", "internal": "yes"})

    assert call
    assert (call.module, call.args["name"], call.args["internal"]) == ("docker_network", "web", True)
    assert "docker_host" not in call.args


@pytest.mark.parametrize(
    ("module", "given"),
    [
        ("no_such_module", {}),
        ("docker_network", {}),
        ("docker_network", {"name": "web", "drivr": "x"}),
        ("docker_network", {"name": datetime.date(2026, 1, 1)}),
        ("docker_network", {"name": "web", "ca_path": "~/ca.pem"}),
        ("docker_network", {"name": "web", "network_name": "other"}),
    ],
)
def test_anything_unusual_is_left_to_the_module(module: str, given: dict[str, Any]) -> None:
    assert direct.prepare(module, given) is None


def test_a_direct_result_skips_a_greeting_and_hides_secrets() -> None:
    call = direct.prepare("swarm_member", {"join_token": "open-sesame"})

    assert call
    assert call.result(0, "Welcome", "") is None
    result = call.result(0, f'Welcome\n{STARTED}\n{{"msg": "used open-sesame", "warnings": []}}', "")
    assert result
    assert result["msg"] == "used ********"
    assert "warnings" not in result
    assert "open-sesame" not in json.dumps(result)


@pytest.mark.parametrize(("status", "ending"), [(137, "was killed by signal 9"), (255, "ended with status 255")])
def test_an_engine_without_a_result_has_died(status: int, ending: str) -> None:
    call = direct.prepare("swarm_prune", {})

    assert call
    result = call.result(status, STARTED, "\n".join(map(str, range(30))))
    assert result
    assert (result["failed"], result["code"]) == (True, "engine_died")
    assert ending in result["msg"]
    assert result["progress"] == [str(line) for line in range(10, 30)]


def test_progress_is_returned_only_on_request() -> None:
    assert read_result(0, "{}", "working", with_progress=False) == {}
    assert read_result(0, "{}", "working", with_progress=True) == {"progress": ["working"]}
