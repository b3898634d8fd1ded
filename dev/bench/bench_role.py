"""The real role, with Ansible's default forks, renumbers a fake swarm. BENCH_SIZES names other sizes than the usual."""

import contextlib
import ipaddress
import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from bench_lab import ENV, JAR, PROJECT, run

SIZES = os.environ.get("BENCH_SIZES", "50:1250 200:5000")
DEADLINE_SECONDS = 3 * 3600
TEST_CLASSES = PROJECT / "engine/target/test-classes"
POOL = "10.128.0.0/10"
VARIABLES = {
    "ansible_connection": "fake_node",
    "ansible_pipelining": True,
    "ansible_python_interpreter": sys.executable,
    "swarm_network_reserved_subnets": ["10.0.0.0/15", "172.16.0.0/12"],
    "swarm_network_pool": [POOL],
    "swarm_network_strategy": "stop",
    # The fake has no ports to connect to.
    "swarm_network_check_traffic": False,
}


def measure() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        maven = ["mvn", "--batch-mode", "--quiet", "--file", str(PROJECT / "engine/pom.xml"), "-Dquick"]
        libraries = [f"-Dmdep.outputFile={work}/libraries", "-DexcludeGroupIds=org.slf4j"]
        run(*maven, "test-compile", "dependency:build-classpath", *libraries)
        shutil.copytree(TEST_CLASSES, work / "classes")
        shutil.copyfile(JAR, work / "engine.jar")
        fakes = ["-C", str(work / "classes"), "swarmwright/fake"]
        run("jar", "--update", f"--file={work}/engine.jar", "--main-class=swarmwright.fake.MeasuredEngine", *fakes)
        for size in SIZES.split():
            nodes, services = map(int, size.split(":"))
            renumber(work, nodes, services)


def renumber(work: Path, nodes: int, services: int) -> None:
    path = f"{work}/classes:{(work / 'libraries').read_text()}:{JAR}"
    command = ["java", "-cp", path, "swarmwright.fake.FakeSwarmServer", str(nodes), str(services)]
    env = {**ENV, "BENCH_CALLS": str(work / "calls")}
    with subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as fake:
        assert fake.stdout
        env["BENCH_ENGINE_PORT"] = fake.stdout.readline().strip()
        (work / "inventory.json").write_text(fake.stdout.readline())
        (work / "calls").write_text("")
        log = PROJECT / f"build/bench-role-{nodes}.log"
        seconds, controller = play(work, log, env)
        check(json.loads(fake.communicate("", timeout=300)[0]), services)

    print(f"{nodes} nodes, {services} services: {seconds:.0f} s; the controller's peak memory {controller >> 10} MiB")
    print(f"  the longest silence: {longest_silence(log.read_text())} s")
    calls = [line.split() for line in (work / "calls").read_text().splitlines()]
    for kind in ("survey", "plan", "lead", "node"):
        rows = [[int(number) for number in call[1:]] for call in calls if call[0] == kind]
        request, result, memory = map(max, zip(*rows, strict=True))
        print(
            f"  {len(rows)} calls to {kind}: the largest request {request / 1024:.1f} KiB, "
            f"result {result / 1024:.1f} KiB" + (f", engine {memory >> 10} MiB" if kind in ("plan", "lead") else ""),
            flush=True,
        )


def play(work: Path, log: Path, env: dict[str, str]) -> tuple[float, int]:
    """The time, and the most KiB that Ansible's processes took together."""
    settings = {
        "SWARMWRIGHT_ENGINE_JAR": str(work / "engine.jar"),
        "SWARMWRIGHT_ENGINE_CACHE": str(work / "cache"),
        "ANSIBLE_CONNECTION_PLUGINS": str(PROJECT / "dev/bench/connection_plugins"),
    }
    inventory = f"--inventory={work}/inventory.json"
    command = ["ansible-playbook", inventory, "swarmwright.docker.renumber", "--extra-vars", json.dumps(VARIABLES)]
    start, peak = time.monotonic(), 0
    log.parent.mkdir(exist_ok=True)
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, env={**env, **settings}, cwd=work, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        ) as playbook,
    ):
        while playbook.poll() is None and time.monotonic() - start < DEADLINE_SECONDS:
            peak = max(peak, memory_of(inventory))
            time.sleep(2)
        playbook.kill()
    if playbook.returncode:
        raise RuntimeError(f"The playbook failed: see {log}")
    return time.monotonic() - start, peak


def memory_of(argument: str) -> int:
    """Of the processes that have this argument. A page that they share counts once."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if argument in (process / "cmdline").read_text(errors="replace"):
                total += sum(map(int, re.findall(r"^Pss: +(\d+)", (process / "smaps_rollup").read_text(), re.M)))
    return total


def longest_silence(output: str) -> int:
    clock = [int(h) * 3600 + int(m) * 60 + int(s) for h, m, s in re.findall(r"^(\d\d):(\d\d):(\d\d) ", output, re.M)]
    return max((later - earlier) % 86400 for earlier, later in itertools.pairwise(clock))


def check(standing: dict[str, Any], services: int) -> None:
    pool = ipaddress.IPv4Network(POOL)
    left = [name for name, subnet in standing["subnets"].items() if not ipaddress.IPv4Network(subnet).subnet_of(pool)]
    left = [name for name in left if not name.startswith("swarmwright")]
    if left or standing["running"] != services or standing["journals"]:
        raise RuntimeError(f"Not moved: {left}; {standing['running']} tasks run; {standing['journals']} journals")
