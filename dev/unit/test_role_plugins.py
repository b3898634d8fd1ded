"""The lookup and the check of names that the roles use."""

from typing import Any
from unittest.mock import Mock

import pytest

from ansible_collections.swarmwright.docker.plugins.action.variables import ActionModule
from ansible_collections.swarmwright.docker.plugins.lookup.registered import LookupModule

HOSTVARS = {
    "n1": {"own": {"report": {"manager": False}}},
    "n2": {"own": {"msg": "No route", "report": None}},
    "n3": {"own": {"report": {"manager": True}}},
    "n4": {},
}


def check(args: dict[str, Any], **hostvars: object) -> dict[str, Any]:
    action = ActionModule(Mock(args=args, async_val=0, check_mode=False), Mock(), Mock(), Mock(), Mock(), Mock())
    return action.run(task_vars={"hostvars": {"n1": {}, "n2": hostvars}, "ansible_play_batch": ["n1", "n2"]})


def test_the_lookup_keeps_the_order_and_leaves_out_hosts_that_lack_the_value() -> None:
    terms = ["own.report.manager", ["n4", "n3", "n2", "n1"]]
    assert LookupModule().run(terms, {"hostvars": HOSTVARS}) == [True, False]
    assert LookupModule().run(terms, {"hostvars": HOSTVARS}, by_host=True) == [{"n3": True, "n1": False}]


def test_the_lookup_takes_a_single_host() -> None:
    assert LookupModule().run(["own.msg", "n2"], {"hostvars": HOSTVARS}) == ["No route"]


@pytest.mark.parametrize("name", ["swarm_network_gwbrige", "SWARM_NETWORK_GWBRIDGE"])
def test_a_name_that_is_nearly_ours_is_warned_of_on_any_host(name: str) -> None:
    (warning,) = check({}, **{name: {}})["warnings"]
    assert warning == f"The variable {name} has no effect. Did you mean swarm_network_gwbridge?"


def test_neither_our_names_nor_the_users_own_are_warned_of() -> None:
    assert check({}, swarm_network_mtu=1, swarm_network_outcome={}, swarm_name="shop")["warnings"] == []


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("allow_downtime", "It is an option, which goes in swarm_network_gwbridge: {allow_downtime: ...}."),
        ("gwbridge_subnet", "It is an option, which goes in swarm_network_gwbridge: {subnet: ...}."),
        ("ingress_mtu", "It is an option, which goes in swarm_network_ingress: {mtu: ...}."),
        ("subnet", "swarm_network_ingress: {subnet: ...} or swarm_network_gwbridge: {subnet: ...}."),
        ("docker_host", "It is an option, which goes in swarm_network_connection: {docker_host: ...}."),
        ("colour", "The role swarm_network has none of that name."),
    ],
)
def test_every_unknown_name_with_the_prefix_is_warned_of(name: str, hint: str) -> None:
    (warning,) = check({}, **{f"swarm_network_{name}": True})["warnings"]
    assert warning.startswith(f"The variable swarm_network_{name} has no effect. ")
    assert warning.endswith(hint)


def test_text_in_place_of_a_mapping_is_refused_unless_it_is_blank() -> None:
    result = check({"swarm_network_ingress": "subnet=10.40.0.0/22", "swarm_network_gwbridge": ""})
    assert result["failed"]
    assert result["msg"].startswith("swarm_network_ingress must be a mapping")
