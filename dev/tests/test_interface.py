"""Nothing that was released is removed or changed, unless it is withdrawn here. Additions pass."""

import json
import re
import sys
from pathlib import Path
from typing import Any

import pytest
from harness import play
from interface import RECORD, Interface, breaks, current

RELEASED: Interface = json.loads(RECORD.read_text())
WITHDRAWN = re.compile(
    r"\w+ swarm_(node|traffic)_check(\..*)?"
    r"|option swarm_(ingress|gwbridge)\.(stage|run_id|node_reports|ingress_id|node_id|join_token|host|swarm_mtu)"
    r"|return swarm_(ingress\.pending|gwbridge\.(reply|next|leader))"
)
"""Each has its upgrade step in the changelog. The next release records the interface anew, and empties this."""
STRATEGY = "option swarm_ingress.strategy"


def edited(name: str, **attributes: Any) -> Interface:
    return {**RELEASED, name: {**RELEASED.get(name, {}), **attributes}}


def test_the_released_interface_holds() -> None:
    now = current()
    kept = {name: entry for name, entry in RELEASED.items() if not WITHDRAWN.fullmatch(name)}
    assert breaks(kept, now) == []
    assert [name for name in now if WITHDRAWN.fullmatch(name)] == []


@pytest.mark.parametrize(
    ("module", "args", "words"),
    [
        ("swarm_node_check", {}, "swarm_network_info reports each node"),
        ("swarm_traffic_check", {"ports": [80]}, "checks the published ports itself"),
        ("swarm_ingress", {"stage": "detach"}, "'stage' was removed in 0.3.0"),
    ],
)
def test_what_was_withdrawn_says_what_to_use(module: str, args: dict[str, Any], words: str, tmp_path: Path) -> None:
    task = {f"swarmwright.docker.{module}": {**args, "docker_host": f"unix://{tmp_path}/none.sock"}}
    local = {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}
    played = play([task], "--inventory=localhost,", hosts="localhost", variables=local, check=False)
    assert played.status != 0
    assert words in " ".join(played.output.split()), played.output


@pytest.mark.parametrize(
    "name",
    [
        "module swarm_prune",
        "option swarm_gwbridge.force",
        "option docker_network.ipam_config.subnet",
        "return swarm_ingress.ingress",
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
        ("return swarm_ingress.ingress", {"type": "list"}),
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
