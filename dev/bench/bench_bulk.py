"""Replacing the ingress network under many services with no replicas, beside the same updates sent bare."""

import time
from collections.abc import Callable
from typing import Any

from bench_lab import JAVA, create_services, get, request, run, send, wait_until

SERVICES = 1500


def update_all(edit: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
    for service in get("/services"):
        send("POST", f"/services/{service['ID']}/update?version={service['Version']['Index']}", edit(service)).read()


def all_have_ports(count: int) -> bool:
    return all(len(service["Endpoint"].get("Ports", [])) == count for service in get("/services"))


def bare() -> None:
    """Four updates for each service: off the network, onto the new one, and two that leave no trace of the others."""
    specs = {service["ID"]: service["Spec"] for service in get("/services")}
    update_all(lambda service: {**service["Spec"], "Labels": {"state": "off"}, "EndpointSpec": {}})
    wait_until(lambda: all_have_ports(0))
    send("DELETE", "/networks/ingress").read()
    wait_until(lambda: not any(network["Ingress"] for network in get("/networks")))
    ingress = {
        "Name": "ingress",
        "Driver": "overlay",
        "Ingress": True,
        "IPAM": {"Config": [{"Subnet": "10.64.0.0/19"}]},
    }
    send("POST", "/networks/create", ingress).read()
    wait_until(lambda: any(network["Ingress"] and network["Driver"] for network in get("/networks")))
    update_all(lambda service: {**specs[service["ID"]], "Labels": {"state": "on"}})
    wait_until(lambda: all_have_ports(1))
    for _ in range(2):
        update_all(lambda service: specs[service["ID"]])


def engine() -> None:
    run(*JAVA, stdin=request("swarm_ingress", {"subnet": "10.48.0.0/19", "strategy": "stop"}))


def seconds(work: Callable[[], None]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


def measure() -> None:
    run(*JAVA, stdin=request("swarm_ingress", {"subnet": "10.32.0.0/19"}))
    create_services(range(SERVICES), [], replicas=0)
    wait_until(lambda: all_have_ports(1))
    ours, least = seconds(engine), seconds(bare)
    print(f"Ingress under {SERVICES} idle services: {ours:.0f} s; bare {least:.0f} s: {ours / least:.2f} times")
