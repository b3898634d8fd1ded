"""The changes that a round can ask for. To add one, add a line to OPERATIONS."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from ipaddress import ip_network
from typing import Any

from soak_lab import MANAGERS, NODES, STATE_DIR, tcp_host
from soak_workload import LOCAL_BASE, LOCAL_NETWORK, OVERLAY

# After a daemon has crashed, another can wait 30 s for its gossip before it joins an overlay.
WAIT_TIMEOUT = 45
CALL_TIMEOUT = 10


@dataclass(frozen=True)
class Module:
    """A request on the engine's standard input."""

    name: str
    args: dict[str, Any]


@dataclass(frozen=True)
class Role:
    playbook: str
    variables: dict[str, Any]
    node_variables: dict[str, Any]


@dataclass(frozen=True)
class Change:
    # The range that each network is to end in. A name is such as "ingress", or "n2/docker_gwbridge" for a local one.
    ranges: dict[str, str]
    request: Module | Role

    def is_met(self, network: str, subnet: str | None) -> bool:
        goal = self.ranges[network]
        return (
            subnet == goal if len(self.ranges) == 1 else bool(subnet and ip_network(subnet).overlaps(ip_network(goal)))
        )


@dataclass(frozen=True)
class Target:
    seed: int
    node: int
    subnets: dict[str, str]  # The present ones, by network.

    @property
    def fresh_subnet(self) -> str:
        taken = set(self.subnets.values())
        numbers = range(self.seed, self.seed + len(taken) + 1)
        return next(s for n in numbers if (s := f"10.{64 + n // 256 % 128}.{n % 256}.0/24") not in taken)


@dataclass(frozen=True)
class Operation:
    change: Callable[[Target], Change]
    nodes: tuple[int, ...]  # Where it can run.
    events: int  # Docker reports at least about so many during a run. A fault follows one of them.
    has_state_dir: bool = True


def _module(name: str, /, **args: Any) -> Module:
    return Module(name, {**args, "wait_timeout": WAIT_TIMEOUT, "timeout": CALL_TIMEOUT})


def _role(playbook: str, node_variables: dict[str, Any], **variables: Any) -> Role:
    variables |= {"wait_timeout": WAIT_TIMEOUT, "state_dir": STATE_DIR, "connection": {"timeout": CALL_TIMEOUT}}
    return Role(playbook, {f"swarm_network_{name}": value for name, value in variables.items()}, node_variables)


def with_default_deadlines(request: Module | Role) -> Module | Role:
    """Five nodes on a guest's one CPU need them."""
    if isinstance(request, Module):
        return replace(request, args={key: value for key, value in request.args.items() if "timeout" not in key})
    short = ("swarm_network_wait_timeout", "swarm_network_connection")
    return replace(request, variables={key: value for key, value in request.variables.items() if key not in short})


def _network(name: str, subnet: str, **args: Any) -> Module:
    return _module("docker_network", name=name, ipam_config=[{"subnet": subnet}], state_dir=STATE_DIR, **args)


def _bridge_settings(target: Target) -> dict[str, Any]:
    return {"subnet": target.fresh_subnet, "allow_downtime": True, "restart_containers": True}


def ingress(strategy: str, target: Target) -> Change:
    subnet, others = target.fresh_subnet, [tcp_host(node) for node in NODES if node != target.node]
    return Change({"ingress": subnet}, _module("swarm_ingress", subnet=subnet, strategy=strategy, nodes=others))


def ingress_by_role(strategy: str, target: Target) -> Change:
    subnet = target.fresh_subnet
    return Change({"ingress": subnet}, _role("replace_ingress", {}, ingress={"subnet": subnet}, strategy=strategy))


def overlay(strategy: str, target: Target) -> Change:
    return Change({OVERLAY: target.fresh_subnet}, _network(OVERLAY, target.fresh_subnet, strategy=strategy))


def local(target: Target) -> Change:
    # The container's fixed address must still fit, so only the prefix length changes.
    network = f"n{target.node}/{LOCAL_NETWORK}"
    choices = [subnet for bits in range(17, 25) if (subnet := f"{LOCAL_BASE}/{bits}") != target.subnets[network]]
    subnet = choices[target.seed % len(choices)]
    return Change({network: subnet}, _network(LOCAL_NETWORK, subnet))


def bridge(strategy: str, target: Target, keep_ports: bool = False) -> Change:
    manager = tcp_host(next(node for node in MANAGERS if node != target.node))
    settings = {**_bridge_settings(target), "keep_ports": keep_ports}
    request = _module("swarm_gwbridge", **settings, strategy=strategy, manager_host=manager, state_dir=STATE_DIR)
    return Change({f"n{target.node}/docker_gwbridge": target.fresh_subnet}, request)


def bridge_by_role(strategy: str, target: Target) -> Change:
    overrides = {"swarm_network_gwbridge_overrides": _bridge_settings(target)}
    request = _role("rebuild_gwbridge", overrides, gwbridge_strategy=strategy)
    return Change({f"n{target.node}/docker_gwbridge": target.fresh_subnet}, request)


def renumber(by_role: bool, target: Target) -> Change:
    """Reserves the subnets of both swarm networks, and of each bridge that an earlier round has moved on this node."""
    bridge_name = f"n{target.node}/docker_gwbridge"
    names = ["ingress", OVERLAY]
    # Docker's own /16 is one of its default pools too, and new pools would not fit into this one.
    if by_role and ip_network(target.subnets[bridge_name]).prefixlen >= 24:
        names.append(bridge_name)
    # A private range, or the rules of ufw-docker would no longer cover a bridge, and the run would be refused.
    pool = f"10.{192 + target.seed // 64 % 32}.{target.seed % 64 * 4}.0/22"
    strategy = ("stop", "rolling")[target.seed % 2]
    goal: dict[str, Any] = {
        "reserved_subnets": [target.subnets[name] for name in names],
        "pool": [pool],
        "strategy": strategy,
    }
    ranges = dict.fromkeys(names, pool)
    if by_role:
        gwbridge = {"allow_downtime": True, "restart_containers": True}
        return Change(ranges, _role("renumber", {}, **goal, gwbridge=gwbridge, way_back=""))
    nodes = [tcp_host(node) for node in NODES]
    return Change(ranges, _module("swarm_renumber", **goal, restart_containers=True, state_dir=STATE_DIR, nodes=nodes))


OPERATIONS = {
    "renumber": Operation(partial(renumber, False), MANAGERS, events=30),
    "renumber-role": Operation(partial(renumber, True), MANAGERS, events=30),
    "ingress-stop": Operation(partial(ingress, "stop"), MANAGERS, events=20, has_state_dir=False),
    "ingress-rolling": Operation(partial(ingress, "rolling"), MANAGERS, events=30, has_state_dir=False),
    "ingress-stop-role": Operation(partial(ingress_by_role, "stop"), MANAGERS, events=20),
    "ingress-rolling-role": Operation(partial(ingress_by_role, "rolling"), MANAGERS, events=30),
    "ingress-detour": Operation(partial(ingress, "detour"), MANAGERS, events=90, has_state_dir=False),
    "ingress-detour-role": Operation(partial(ingress_by_role, "detour"), MANAGERS, events=90),
    "overlay-stop": Operation(partial(overlay, "stop"), MANAGERS, events=12),
    "overlay-rolling": Operation(partial(overlay, "rolling"), MANAGERS, events=20),
    "overlay-detour": Operation(partial(overlay, "detour"), MANAGERS, events=40),
    "local": Operation(local, NODES, events=3),
    "bridge-restart": Operation(partial(bridge, "restart"), NODES, events=12),
    "bridge-rejoin": Operation(partial(bridge, "rejoin"), NODES, events=16),
    "bridge-keep-ports": Operation(partial(bridge, "restart", keep_ports=True), NODES, events=24),
    "bridge-restart-role": Operation(partial(bridge_by_role, "restart"), NODES, events=12),
    "bridge-rejoin-role": Operation(partial(bridge_by_role, "rejoin"), NODES, events=16),
}
# Those that promise to lose no request.
LOSSLESS = ("ingress-detour", "ingress-detour-role", "overlay-detour", "bridge-keep-ports")
