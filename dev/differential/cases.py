"""The table. A step is a Docker command that prepares the daemon, or a task that both collections run."""

from dataclasses import dataclass


@dataclass
class Task:
    args: dict
    module: str = "docker_network"
    check: bool = False
    diff: bool = True


def net(check=False, diff=True, **args):
    return Task({"name": "t1", **args}, check=check, diff=diff)


def info(name):
    return Task({"name": name}, module="docker_network_info")


def cycle(**args):
    """Check mode, the real run, and the run that must change nothing."""
    return [net(check=True, **args), net(**args), net(**args)]


def container(name, flags=""):
    return f"run -d --name {name} {flags} IMAGE sleep 999"


def id_of(name):
    return "{{ lookup('pipe', docker ~ ' ps --quiet --filter name=" + name + "') }}"


def pools(*subnets):
    return [{"subnet": subnet} for subnet in subnets]


ICC = "com.docker.network.bridge.enable_icc"
MTU = "com.docker.network.driver.mtu"
VXLAN = "com.docker.network.driver.overlay.vxlanid_list"
POOL = {
    "subnet": "10.81.0.0/24",
    "iprange": "10.81.0.64/26",
    "gateway": "10.81.0.9",
    "aux_addresses": {"a": "10.81.0.7"},
}

SAME = {
    "create and remove": [*cycle(), net(force=True), *cycle(state="absent")],
    "keys without a diff": [
        net(diff=False),
        net(diff=False, check=True, internal=True),
        net(diff=False, debug=True, internal=True),
        net(diff=False, debug=True, state="absent"),
        net(diff=False, state="absent"),
    ],
    "aliases": [container("ca"), Task({"network_name": "t1", "containers": ["ca"], "incremental": True})],
    "names that contain each other": [net(name="t1-long"), net(), info("t1"), info("t1-"), net(state="absent")],
    "flags": [net(internal=True), net(), *cycle(internal=False), net(attachable=True), net(attachable=False)],
    "labels": [net(), *cycle(labels={"a": "1", "b": 2}), net(labels={"b": "2"}), net(labels={"a": "3", "c": ""})],
    "driver options": [
        net(),
        *cycle(driver_options={ICC: False, MTU: 1400}),
        net(driver_options={ICC: "false"}),
        net(driver_options={ICC: True}),
    ],
    "one pool": [
        *cycle(ipam_config=[POOL]),
        net(ipam_config=pools("10.81.0.0/24")),
        net(ipam_config=[{**POOL, "gateway": "10.81.0.10"}]),
        net(ipam_config=pools("10.82.0.0/24")),
    ],
    "two families": [
        net(enable_ipv6=True, ipam_config=pools("10.81.0.0/24", "fd00:0081::/64")),
        net(enable_ipv6=True, ipam_config=pools("fd00:81::/64", "10.81.0.0/24")),
        net(enable_ipv6=False, ipam_config=pools("10.81.0.0/24")),
        net(enable_ipv4=False, enable_ipv6=True, ipam_config=pools("fd00:82::/64")),
    ],
    "bad subnets": [net(), net(ipam_config=pools("10.81.0.0")), net(ipam_config=pools("fd00:81::"), state="absent")],
    "IPAM options": [*cycle(ipam_driver="default", ipam_driver_options={"a": "b"}), net(ipam_driver_options={})],
    "macvlan": [
        net(driver="macvlan", driver_options={"parent": "eth0"}, ipam_config=pools("10.81.0.0/24", "10.82.0.0/24")),
        net(driver="macvlan", ipam_config=pools("10.82.0.0/24")),
        net(driver="macvlan", driver_options={"parent": "eth0"}, ipam_config=pools("10.82.0.0/24", "10.83.0.0/24")),
    ],
    "configuration": [
        *cycle(name="t0", config_only=True, driver_options={"parent": "eth0"}, ipam_config=pools("10.81.0.0/24")),
        *cycle(driver="macvlan", config_from="t0"),
        net(name="t2", driver="macvlan", config_from="t0", scope="swarm"),
    ],
    "containers": [
        container("ca"),
        container("cb"),
        *cycle(connected=["ca", "missing"]),
        net(),
        net(connected=["cb"], appends=True),
        *cycle(connected=["cb"]),
        net(labels={"a": "1"}),
        net(connected=["ca"], force=True),
        info("t1"),
        *cycle(state="absent"),
    ],
    "overlay": [
        net(scope="local"),
        *cycle(driver="overlay", scope="swarm", driver_options={VXLAN: 7001}),
        net(driver="overlay", attachable=True, labels={"a": "1"}, driver_options={VXLAN: 7002}),
        info("t1"),
        net(driver="bridge"),
    ],
    "ingress": [
        net(name="ingress", driver="overlay", ingress=True),
        net(name="ingress", state="absent"),
        *cycle(driver="overlay", ingress=True),
        net(driver="overlay", ingress=False),
    ],
}


@dataclass
class Difference:
    """The two collections agree until the last task, and then give these summaries."""

    steps: list
    theirs: str
    ours: str


# Each key opens a row of the table in docs/migration.md.
DIFFERENT = {
    "A setting is invalid": Difference([net(), net(ipam_config=pools("999.0.0.0/24"))], "failed", "failed t1:bridge"),
    "Docker refuses the new network": Difference(
        [net(), net(driver_options={ICC: "perhaps"})], "failed", "failed t1:bridge"
    ),
    "`driver` is left out": Difference(["network create -d overlay t1", net()], "changed t1:bridge", "ok t1:overlay"),
    "A container has a fixed address or aliases": Difference(
        [
            "network create --subnet 10.81.0.0/24 t1",
            container("ca", "--network t1 --ip 10.81.0.50"),
            net(force=True, ipam_config=pools("10.81.0.0/24")),
        ],
        "changed t1:bridge ca@10.81.0.2",
        "changed t1:bridge ca@10.81.0.50",
    ),
    "A recreate with `appends`": Difference(
        [
            "network create t1",
            container("ca", "--network t1"),
            container("cb"),
            net(force=True, connected=["cb"], appends=True),
        ],
        "changed t1:bridge cb@picked",
        "changed t1:bridge ca@picked cb@picked",
    ),
    "A container is listed by ID": Difference(
        ["network create t1", container("ca", "--network t1"), net(connected=[id_of("ca")])],
        "failed t1:bridge ca@picked",
        "ok t1:bridge ca@picked",
    ),
    "A container is stopped": Difference(
        ["network create t1", "create --name ca --network t1 IMAGE true", net(connected=["ca"], check=True)],
        "changed t1:bridge",
        "ok t1:bridge",
    ),
    "An overlay is not allocated": Difference(
        [
            f"network create -d overlay -o {VXLAN}=7003 t0",
            net(driver="overlay", driver_options={VXLAN: 7003}),
        ],
        "changed t0:overlay t1:",
        "failed t0:overlay",
    ),
    "A swarm rewords a setting": Difference(
        ["network create -d overlay t1", net(driver="overlay", scope="global")], "changed t1:overlay", "ok t1:overlay"
    ),
    "A label is a boolean or a fraction": Difference([net(labels={"a": True})], "failed", "changed t1:bridge"),
    "A subnet has host bits set": Difference([net(ipam_config=pools("10.81.0.1/24"), check=True)], "changed", "failed"),
    # Last, because it leaves an ingress network behind.
    "`ingress` is left out": Difference(
        [net(name="ingress", state="absent"), net(driver="overlay", ingress=True), net(driver="overlay", force=True)],
        "changed t1:overlay",
        "changed t1:ingress",
    ),
}
