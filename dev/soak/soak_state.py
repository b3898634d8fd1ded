"""The swarm as Docker's API and the nodes' files show it, in a form that can be compared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from soak_lab import NODES, STATE_DIR, Lab

_SETTINGS = ("Driver", "Scope", "Internal", "Attachable", "Ingress", "EnableIPv6", "Labels")
_PLACEHOLDER = "swarmwright.reserved"  # A renumbering leaves these on purpose.
_ALLOCATED = "com.docker.network.driver.overlay.vxlanid_list"
# ufw's policy and rules, and all of DOCKER-USER, each as its chain and the rest.
_OPERATORS_RULES = re.compile(r"^(?=:INPUT DROP|-A DOCKER-USER |-A .*ufw-)(?::|-A )(\S+) (DROP|.*)", re.MULTILINE)


@dataclass
class State:
    subnets: dict[str, str] = field(default_factory=dict)
    network_ids: dict[str, str] = field(default_factory=dict)
    networks: dict[str, Any] = field(default_factory=dict)
    services: dict[str, Any] = field(default_factory=dict)
    nodes: dict[str, list[Any]] = field(default_factory=dict)
    containers: dict[str, Any] = field(default_factory=dict)
    firewalls: dict[str, list[str]] = field(default_factory=dict)
    leftovers: list[str] = field(default_factory=list)


def read_state(lab: Lab) -> State:
    state, leader = State(), lab.leader()
    for network in lab.api(leader, "/networks"):
        if network["Scope"] == "swarm" and _PLACEHOLDER not in (network["Labels"] or {}):
            _add_network(state, network["Name"], network)
    names = {identifier: name for name, identifier in state.network_ids.items()}
    for service in lab.api(leader, "/services"):
        if _PLACEHOLDER in service["Spec"]["Labels"]:
            continue
        for attachment in service["Spec"]["TaskTemplate"].get("Networks", []):
            attachment["Target"] = names.get(attachment["Target"], attachment["Target"])
        ports = sorted(service["Endpoint"].get("Ports", []), key=lambda port: port.get("PublishedPort", 0))
        state.services[service["Spec"]["Name"]] = {"id": service["ID"], "spec": service["Spec"], "ports": ports}
    for record in lab.api(leader, "/nodes"):
        # A rejoin changes the ID. A record that it leaves behind makes this list longer.
        state.nodes.setdefault(record.get("Description", {}).get("Hostname", record["ID"]), []).append(record["Spec"])
    for kind in ("config", "secret"):
        state.leftovers += [f"{kind} {item['Spec']['Name']}" for item in lab.api(leader, f"/{kind}s")]
    for node in NODES:
        _add_node(state, lab, node)
    return state


def _add_node(state: State, lab: Lab, node: int) -> None:
    for network in lab.api(node, "/networks"):
        # The daemon makes its default bridge anew at each start.
        if network["Scope"] == "local" and network["Name"] not in ("bridge", "host", "none"):
            _add_network(state, f"n{node}/{network['Name']}", network)
    for listed in lab.api(node, "/containers/json?all=1"):
        if "com.docker.swarm.task.id" not in listed["Labels"]:
            container = lab.api(node, f"/containers/{listed['Id']}/json")
            state.containers[f"n{node}{container['Name']}"] = {
                "id": container["Id"],
                "running": container["State"]["Running"],
                "networks": {
                    name: {
                        "fixed": (endpoint["IPAMConfig"] or {}).get("IPv4Address"),
                        "address": _address(endpoint),
                        "aliases": sorted(set(endpoint["Aliases"] or []) - {container["Id"][:12]}),
                    }
                    for name, endpoint in container["NetworkSettings"]["Networks"].items()
                },
            }
    state.leftovers += [f"file {name} on n{node}" for name in lab.shell(node, f"ls -A {STATE_DIR}").splitlines()]
    images = lab.api(node, "/images/json")
    state.leftovers += [f"image {name} on n{node}" for image in images for name in image["RepoTags"] or []]
    rules = lab.shell(node, "iptables-save")
    if "SWARMWRIGHT" in rules:
        state.leftovers.append(f"firewall rules on n{node}")
    for chain, rule in _OPERATORS_RULES.findall(rules):
        state.firewalls.setdefault(f"n{node}/{chain}", []).append(rule)


def _address(endpoint: Any) -> str:
    """Containers that start together with the daemon share out the addresses that are not fixed in any order."""
    address: str = endpoint["IPAddress"]
    return address if (endpoint["IPAMConfig"] or {}).get("IPv4Address") or not address else "any"


def _add_network(state: State, name: str, network: Any) -> None:
    if name in state.networks:
        state.leftovers.append(f"a second network {name}")
    state.network_ids[name] = network["Id"]
    state.subnets[name] = ",".join(pool["Subnet"] for pool in network["IPAM"]["Config"] or [])
    state.networks[name] = {key: network[key] or None for key in _SETTINGS}
    state.networks[name]["Options"] = {k: v for k, v in (network["Options"] or {}).items() if k != _ALLOCATED}


def differences(path: str, expected: Any, found: Any) -> Iterator[str]:
    if isinstance(expected, dict) and isinstance(found, dict):
        for key in sorted(expected.keys() | found.keys()):
            yield from differences(f"{path}.{key}", expected.get(key), found.get(key))
    elif expected != found:
        yield f"{path} should be {expected!r}, and is {found!r}"
