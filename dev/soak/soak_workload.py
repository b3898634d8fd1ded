"""What runs on the swarm, and must come through every round unharmed."""

import time
from functools import partial
from typing import Any

from soak_furnishings import POSTGRES, POSTGRES_FOLDER
from soak_lab import NODES, Lab, LabError, eventually, on_each_node

OVERLAY = "shop"
LOCAL_NETWORK = "backroom"
LOCAL_BASE = "172.30.0.0"
STANDALONE = "toolbox"
DATABASE_NODE = 4
RECORD = "written before the first round"
WAITING = "waiting"
WAITING_TASKS = 2
RUNNING = {"web": 2, "picked": 1, "agent": len(NODES), "api": 2, "db": 1, "ballast": 2, "migration": 0, POSTGRES: 1}

_SERVE = ("httpd", "-f", "-h", "/www")
_AT_HOME = f"node.hostname==n{DATABASE_NODE}"
_SERVICES = {
    "web": f"--replicas 2 --publish 8080:80 --network {OVERLAY}",
    "picked": "--publish target=80",
    "agent": "--mode global --publish 8081:80",
    "api": f"--replicas 2 --network name={OVERLAY},alias=backend",
    "db": f"--publish 5432:80 --network {OVERLAY} --mount src=data,dst=/data --constraint {_AT_HOME}",
    # Keeps the database's node busy, so that the scheduler would rather start the database elsewhere.
    "ballast": f"--replicas 2 --constraint {_AT_HOME}",
}
_ONE_SHOT = "--restart-condition none --mount src=runs,dst=/runs --constraint node.hostname==n5"

# No node has this label until a round has ended.
_WAITS = f"--replicas {WAITING_TASKS} --publish 8082:80 --network {OVERLAY} --constraint node.labels.disk==fast"


def create_service(lab: Lab, name: str, options: str, *command: str) -> None:
    quick = "--detach --no-resolve-image --stop-grace-period 0s --restart-delay 1s"
    lab.docker(1, "service", "create", "--name", name, *quick.split(), *options.split(), lab("image"), *command)


def deploy(lab: Lab) -> None:
    image = lab("image")
    eventually(lambda: _require_ready(lab))

    def start_standalone(node: int) -> None:
        lab.docker(node, "network", "create", "--subnet", f"{LOCAL_BASE}/24", LOCAL_NETWORK)
        options = f"--detach --stop-timeout 0 --network {LOCAL_NETWORK} --ip 172.30.0.10 --network-alias tools"
        lab.docker(node, "run", "--name", STANDALONE, *options.split(), image, *_SERVE)

    lab.docker(1, "network", "create", "--driver", "overlay", "--subnet", "10.60.0.0/24", OVERLAY)
    for name, options in _SERVICES.items():
        create_service(lab, name, options, *_SERVE)
    create_service(lab, WAITING, _WAITS, *_SERVE)
    create_service(lab, "migration", _ONE_SHOT, "sh", "-c", "hostname >>/runs/log")
    on_each_node(start_standalone)
    eventually(lambda: in_database(lab, f"echo {RECORD} >/data/record"))
    _unpin(lab, "db", DATABASE_NODE)
    eventually(lambda: _require_one_run(lab))


def make_room_for_waiting_tasks(lab: Lab) -> None:
    # The scheduler forgets a task only when it has tried it once more in vain.
    for disk in ("slow", "fast"):
        eventually(partial(lab.docker, 1, "node", "update", "--label-add", f"disk={disk}", "n5"))
        time.sleep(0.2)


def renew_waiting_tasks(lab: Lab) -> None:
    def require_gone() -> None:
        if containers_of(lab, WAITING):
            raise LabError(f"{WAITING} still runs")

    lab.docker(1, "service", "rm", WAITING)
    eventually(lambda: lab.docker(1, "node", "update", "--label-rm", "disk", "n5"))
    eventually(require_gone)
    create_service(lab, WAITING, _WAITS, *_SERVE)


def bring_database_home(lab: Lab) -> None:
    """What an operator does once Swarm itself has moved the database off a node that failed."""
    _bring_home(lab, "db", DATABASE_NODE)


def bring_postgres_home(lab: Lab, home: int) -> None:
    _bring_home(lab, POSTGRES, home)
    for node in set(NODES) - {home}:
        lab.shell(node, f"find {POSTGRES_FOLDER} -mindepth 1 -delete")


def _bring_home(lab: Lab, service: str, home: int) -> None:
    def require_home() -> None:
        if (nodes := [node for node, _ in containers_of(lab, service)]) != [home]:
            raise LabError(f"{service} runs on {nodes}, and its data is on n{home}")

    _constrain(lab, service, "--constraint-add", home)
    eventually(require_home)
    _unpin(lab, service, home)


def _constrain(lab: Lab, service: str, option: str, node: int) -> None:
    change = ("service", "update", "--detach", option, f"node.hostname==n{node}", service)
    eventually(lambda: lab.docker(lab.leader(), *change))


def _unpin(lab: Lab, service: str, home: int) -> None:
    def require_updated() -> None:
        if lab.api(lab.leader(), f"/services/{service}").get("UpdateStatus", {}).get("State") == "updating":
            raise LabError(f"{service} is still updating")

    eventually(require_updated)
    # A task that meets its new constraints is not restarted.
    _constrain(lab, service, "--constraint-rm", home)
    eventually(require_updated)


def containers_of(lab: Lab, service: str) -> list[tuple[int, Any]]:
    return [
        (node, container)
        for node in NODES
        for container in lab.api(node, "/containers/json")
        if container["Labels"].get("com.docker.swarm.service.name") == service
    ]


def in_database(lab: Lab, script: str) -> str:
    found = containers_of(lab, "db")
    if len(found) != 1:
        raise LabError(f"db has {len(found)} running containers")
    node, container = found[0]
    return lab.docker(node, "exec", container["Id"], "sh", "-c", script)


def one_shot_runs(lab: Lab) -> int:
    logs = [lab.shell(node, f"cat {lab.home(node)}/data/volumes/runs/_data/log || true") for node in NODES]
    return sum(len(log.splitlines()) for log in logs)


def _require_one_run(lab: Lab) -> None:
    if not one_shot_runs(lab):
        raise LabError("the one-shot has not run")


def _require_ready(lab: Lab) -> None:
    if any(node["Status"]["State"] != "ready" for node in lab.api(1, "/nodes")):
        raise LabError("a node is not ready")
