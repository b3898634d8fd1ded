"""How the engine and its runtime reach a node, and what happens when they cannot."""

import os
import signal
import socket
import struct
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import run

CACHE = "/root/.cache/swarmwright"
ONE_TASK = [{"swarmwright.docker.docker_network_info": {"name": "bridge"}}]
NO_PIPELINING = {"ansible_pipelining": False}


@pytest.fixture(scope="module")
def lab(start_lab):
    lab = start_lab(1, java="no")
    assert not check(lab)["failed"]
    return lab


def check(lab, args=None, **options):
    return lab.task("docker_network_info", {"name": "bridge", **(args or {})}, **options)


def cache_digests(lab):
    delivered = "find engine-* runtime-* -type f ! -name '*.jsa' ! -name '*.sh'"
    return lab.shell(1, f"cd {CACHE}; {delivered} | sort | xargs sha256sum")


def test_a_warm_cache_costs_one_command_and_no_python(lab):
    variables = {"ansible_python_interpreter": "/no/such/python"}
    output = lab.play(ONE_TASK, "-vvv", variables=variables).output

    assert output.count(" EXEC ") == 1
    assert " PUT " not in output


def test_without_pipelining_it_costs_one_module_run(lab):
    output = lab.play(ONE_TASK, "-vvv", variables=NO_PIPELINING).output

    assert output.count("Using module file") == output.count(" PUT ") == 1


def test_later_runs_start_from_a_class_archive(lab):
    log = lab.dir / "n1/classes.log"
    # This variable is read after the command line, and so outlasts its -Xlog:disable.
    check(lab, keywords={"environment": {"_JAVA_OPTIONS": f"-Xlog:class+load:file={log}"}})

    assert "swarmwright.Main source: shared objects file" in log.read_text()


@pytest.mark.parametrize(
    "damage",
    [
        "truncate -s 1000 engine-*/*.jar",
        "printf damage | dd of=$(echo runtime-*/lib/modules) bs=1 seek=5000 conv=notrunc",
        "truncate -s 2000000 engine-*/*.jsa",
        "truncate -s -20 engine-*/*.sh",
    ],
)
def test_a_damaged_cache_heals(lab, damage):
    before = cache_digests(lab)
    lab.shell(1, f"cd {CACHE}; {damage}")

    assert not check(lab)["failed"]
    assert cache_digests(lab) == before
    assert lab.shell(1, f"find {CACHE} -name '*.jsa' -size +4M | wc -l") == "1"


def test_a_cache_that_others_can_write_is_refused(lab):
    lab.shell(1, "mkdir -m 777 /tmp/open")

    result = check(lab, keywords={"environment": {"SWARMWRIGHT_ENGINE_CACHE": "/tmp/open"}})

    assert result["code"] == "engine_unavailable"
    assert "/tmp/open can be written by another user" in result["msg"]
    assert lab.shell(1, "ls /tmp/open") == ""


def test_a_launcher_in_such_a_cache_is_not_run(lab):
    lab.shell(1, f"chmod g+w {CACHE}")
    result = check(lab)
    lab.shell(1, f"chmod g-w {CACHE}")

    assert "can be written by another user" in result["msg"]


def test_another_architecture_is_told_which_package_to_install(lab):
    lab.shell(1, """printf '#!/bin/sh\\nexec linux32 python3 "$@"\\n' >/tmp/python32; chmod +x /tmp/python32""")

    result = check(
        lab,
        keywords={"environment": {"SWARMWRIGHT_ENGINE_CACHE": "/tmp/cold"}},
        variables={"ansible_python_interpreter": "/tmp/python32"},
    )

    assert result["code"] == "engine_unavailable"
    assert f"cannot run on it (Linux {lab.shell(1, 'linux32 uname -m')})" in result["msg"]
    assert "openjdk-17-jre-headless" in result["msg"]
    assert result["msg"].endswith("Nothing was changed.")


@pytest.mark.parametrize(("victim", "pipelining"), [("module", False), ("engine", False), ("engine", True)])
def test_neither_the_module_nor_the_engine_outlives_the_other(lab, victim, pipelining):
    address = lab.dir / f"n1/mute-{victim}-{pipelining}.sock"
    with socket.socket(socket.AF_UNIX) as mute, ThreadPoolExecutor() as pool:
        mute.bind(str(address))
        mute.listen()
        mute.settimeout(120)
        args = {"docker_host": f"unix://{address}", "timeout": 300}
        task = pool.submit(check, lab, args, variables={"ansible_pipelining": pipelining})
        with mute.accept()[0] as caller:
            engine = struct.unpack("3i", caller.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))[0]
            module = int(Path(f"/proc/{engine}/stat").read_text().split()[3])
            os.kill(module if victim == "module" else engine, signal.SIGKILL)

            deadline = time.monotonic() + 60
            while Path(f"/proc/{engine}").exists():
                assert time.monotonic() < deadline, "the engine is still running"
                time.sleep(0.1)
            result = task.result()

    assert result["failed"]
    if victim == "engine":
        assert result["code"] == "engine_died"
        assert "killed by signal 9" in result["msg"]


def test_the_delivered_runtime_speaks_tls_with_elliptic_curve_keys(lab):
    etc = lab.dir / "n1/etc"
    for name in ("server", "client"):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", etc / f"{name}.key"]
        subject = ["-subj", f"/CN={name}", "-addext", "subjectAltName=IP:127.0.0.1"]
        run("openssl", "req", "-x509", *key, *subject, "-out", etc / f"{name}.pem")
    (etc / "args").write_text(
        "--host tcp://127.0.0.1:2376 --tlsverify --tlscacert /etc/docker/client.pem "
        "--tlscert /etc/docker/server.pem --tlskey /etc/docker/server.key"
    )
    lab("restart", 1)
    connection = {
        "docker_host": "tcp://127.0.0.1:2376",
        "validate_certs": True,
        "ca_path": "/etc/docker/server.pem",
        "client_cert": "/etc/docker/client.pem",
        "client_key": "/etc/docker/client.key",
    }

    result = check(lab, connection)

    assert not result["failed"], result
    assert result["network"]["Id"] == lab.inspect(1, "network", "bridge")["Id"]
