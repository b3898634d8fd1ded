"""The rules. Each function yields what it finds wrong, in words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from ipaddress import ip_interface

from soak_lab import NODES, Lab, LabError, eventually
from soak_operations import Change
from soak_runs import HUNG, NO_RESULT, SUCCESS, Result
from soak_state import State, differences
from soak_traffic import SERVED
from soak_workload import (
    RECORD,
    RUNNING,
    WAITING,
    WAITING_TASKS,
    containers_of,
    in_database,
    make_room_for_waiting_tasks,
    one_shot_runs,
)

_DEFECTS = (HUNG, "internal_error", "malformed_request", "invalid_option")


def untruths(result: Result, change: Change, before: State, now: State, engine_killed: bool) -> Iterator[str]:
    """Whether the first run's result describes what it left."""

    def compare(*parts: str) -> Iterator[str]:
        for part in parts:
            yield from differences(part, getattr(before, part), getattr(now, part))

    if result.outcome in _DEFECTS or (result.outcome in (NO_RESULT, "engine_died") and not engine_killed):
        yield result.message
    elif result.outcome in (SUCCESS, "incomplete"):
        # A renumbering that ends in "incomplete" has stopped after the change that fell short.
        if result.outcome == SUCCESS or len(change.ranges) == 1:
            yield from _unmoved(change, now)
        yield from compare("services")
        if result.outcome == SUCCESS:
            yield from compare("nodes", "leftovers")
        if result.changed is False:
            yield "it reported no change"
    elif result.outcome in ("rolled_back", "detour_unusable"):
        yield from compare("networks", "services", "nodes")
        if "Before that" not in result.message:
            yield from compare("subnets")
    elif result.changed is False:
        yield from compare("subnets", "network_ids", "services", "nodes")
        if result.refused:
            yield from compare("leftovers")


def _unmoved(change: Change, now: State) -> Iterator[str]:
    for network, goal in change.ranges.items():
        if not change.is_met(network, now.subnets.get(network)):
            yield f"{network} should be in {goal}, and is {now.subnets.get(network)}"


def harm(lab: Lab, change: Change, before: State, now: State) -> Iterator[str]:
    """Whether the change is made, and everything else is as it was."""
    expected = asdict(before)
    yield from _unmoved(change, now)
    for network in change.ranges:
        expected["subnets"][network] = now.subnets.get(network)
        expected["network_ids"][network] = now.network_ids.get(network)
    for part, found in asdict(now).items():
        yield from differences(part, expected[part], found)
    if (runs := one_shot_runs(lab)) != 1:
        yield f"the one-shot has run {runs} times"


def lost_data(lab: Lab) -> Iterator[str]:
    if eventually(lambda: in_database(lab, "cat /data/record || true"), 10) != RECORD:
        yield f"the database runs on n{containers_of(lab, 'db')[0][0]}, without the file that was on its volume"


def stranded_tasks(lab: Lab) -> Iterator[str]:
    """Whether the tasks that had no node start by themselves once one can take them."""

    def require_started() -> None:
        if (started := len(containers_of(lab, WAITING))) != WAITING_TASKS:
            raise LabError(f"{WAITING} has {started} containers for {WAITING_TASKS}, though a node has room now")

    make_room_for_waiting_tasks(lab)
    try:
        eventually(require_started, 90)
    except LabError as error:
        yield str(error)


def unrest(lab: Lab, seconds: float = 60) -> Iterator[str]:
    """Waits for every node to be ready and meshed, and for every service to have its tasks."""

    def require_rest() -> None:
        leader = lab.leader()
        if found := [*_absent_nodes(lab, leader), *_unmeshed_nodes(lab, leader), *_short_services(lab, leader)]:
            raise LabError("; ".join(found))

    try:
        eventually(require_rest, seconds)
    except LabError as error:
        yield f"after {seconds:.0f} s: {error}"


def _absent_nodes(lab: Lab, leader: int) -> Iterator[str]:
    for node in lab.api(leader, "/nodes"):
        name = node.get("Description", {}).get("Hostname", node["ID"])
        if node["Status"]["State"] != "ready":
            yield f"{name} is {node['Status']['State']}"
        if node["Spec"]["Role"] == "manager" and node.get("ManagerStatus", {}).get("Reachability") != "reachable":
            yield f"{name} is not a reachable manager"


def _unmeshed_nodes(lab: Lab, leader: int) -> Iterator[str]:
    ingress = [network["Id"] for network in lab.api(leader, "/networks") if network["Ingress"]]
    for node in NODES:
        held = [network["Id"] for network in lab.api(node, "/networks") if network["Ingress"]]
        if len(held) != 1 or held != ingress:
            yield f"n{node} has the ingress networks {held}, and the leader {ingress}"
            continue
        for name in (held[0], "docker_gwbridge"):
            network = lab.api(node, f"/networks/{name}")
            address = (network["Containers"] or {}).get("ingress-sbox", {}).get("IPv4Address")
            if not address or str(ip_interface(address).network) != network["IPAM"]["Config"][0]["Subnet"]:
                yield f"the ingress sandbox of n{node} has no address of {network['Name']}"


def _short_services(lab: Lab, leader: int) -> Iterator[str]:
    # Counted on the nodes: a manager's record of a task can be out of date.
    containers = [container for node in NODES for container in lab.api(node, "/containers/json")]
    running = Counter(container["Labels"].get("com.docker.swarm.service.name") for container in containers)
    tasks = [task for task in lab.api(leader, "/tasks") if task["DesiredState"] in ("ready", "running")]
    for service in lab.api(leader, "/services"):
        name = service["Spec"]["Name"]
        if name == WAITING:
            continue
        expected = 2 if name in SERVED else RUNNING.get(name, 0)
        states = [task["Status"]["State"] for task in tasks if task["ServiceID"] == service["ID"]]
        if running[name] != expected or states != ["running"] * running[name]:
            yield f"{name} has {running[name]} containers for {expected}, and the tasks {states}"
        if (update := service.get("UpdateStatus", {}).get("State")) not in (None, "completed", "rollback_completed"):
            yield f"the update of {name} is {update}"
