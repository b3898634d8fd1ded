"""Nothing that was released is removed or changed. Additions pass."""

import json
from typing import Any

import pytest
from interface import RECORD, Interface, breaks, current

RELEASED: Interface = json.loads(RECORD.read_text())
STRATEGY = "option swarm_ingress.strategy"


def edited(name: str, **attributes: Any) -> Interface:
    return {**RELEASED, name: {**RELEASED.get(name, {}), **attributes}}


def test_the_released_interface_holds() -> None:
    assert breaks(RELEASED, current()) == []


@pytest.mark.parametrize(
    "name",
    [
        "module swarm_prune",
        "option swarm_gwbridge.stage",
        "option docker_network.ipam_config.subnet",
        "return swarm_node_check.report",
        "code subnet_overlap",
        "code engine_died",
        "variable swarm_audit.swarm_audit_report",
        "playbook replace_ingress",
    ],
)
def test_a_removal_is_a_break(name: str) -> None:
    assert breaks(RELEASED, {key: entry for key, entry in RELEASED.items() if key != name}) == [f"{name} is gone"]


@pytest.mark.parametrize(
    ("name", "attributes"),
    [
        (STRATEGY, {"default": "stop"}),
        (STRATEGY, {"choices": ["refuse", "stop"]}),
        (STRATEGY, {"required": True}),
        ("option docker_network.name", {"aliases": []}),
        ("option docker_network.driver", {"choices": ["bridge"]}),
        ("option docker_network.novel", {"required": True}),
        ("option docker_network.ipam_config.novel", {"required": True}),
        ("return swarm_node_check.report", {"type": "list"}),
        ("variable swarm_network.swarm_network_check_traffic", {"default": False}),
    ],
)
def test_a_change_is_a_break(name: str, attributes: dict[str, Any]) -> None:
    (found,) = breaks(RELEASED, edited(name, **attributes))
    assert found.startswith(name)


@pytest.mark.parametrize(
    ("name", "attributes"),
    [
        (STRATEGY, {"choices": ["novel", "refuse", "stop", "rolling"]}),
        (STRATEGY, {"aliases": ["novel"]}),
        ("option swarm_ingress.novel", {"type": "bool", "default": False}),
        ("option novel_module.name", {"required": True}),
        ("code novel", {}),
    ],
)
def test_an_addition_is_no_break(name: str, attributes: dict[str, Any]) -> None:
    assert breaks(RELEASED, edited(name, **attributes)) == []
