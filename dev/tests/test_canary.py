"""The guide's canary, as it is printed, behind a real HAProxy that a client keeps asking."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import PROJECT

GUIDE = re.search(r"^## A canary.*?(?=^## )", (PROJECT / "docs/guide.md").read_text(), re.S | re.M)[0]
PLAYBOOK, TAKE_OUT, PUT_BACK = re.findall(r"```yaml\n(.*?)```", GUIDE, re.S)
# With no health checks and no second tries, only the hooks keep requests from a node that is away.
HAPROXY = """
global
  stats socket {socket} level admin
defaults
  mode http
  retries 0
  timeout connect 2s
  timeout client 2s
  timeout server 2s
listen web
  bind 127.0.0.1:8000
  server n1 198.18.0.1:8081
  server n2 198.18.0.2:8081
"""


@pytest.fixture(scope="module")
def swarm(lab):
    (lab.dir / "group_vars").mkdir()
    (lab.dir / "group_vars/swarm.yml").write_text("swarm_network_check_paths: false\n")
    flags = ["--quiet", "--no-resolve-image", "--stop-grace-period=0s", "--mode=global"]
    port = "--publish=mode=host,published=8081,target=80"
    lab.docker(1, "service", "create", "--name=web", *flags, port, lab.image, "httpd", "-f", "-h", "/www")
    (lab.dir / "haproxy.cfg").write_text(HAPROXY.format(socket=lab.dir / "admin.sock"))
    command = [PROJECT / "dev/lab/lab", "exec", "sw", "haproxy", "-f", lab.dir / "haproxy.cfg"]
    with subprocess.Popen(command, env={**os.environ, **lab.env}, start_new_session=True) as haproxy:
        lab("exec", "sw", "curl", "-fsS", "--retry", "20", "--retry-all-errors", "--retry-delay", "1", "127.0.0.1:8000")
        yield lab
        os.killpg(haproxy.pid, signal.SIGTERM)


def play(lab, folder, playbook=PLAYBOOK, put_back=PUT_BACK, **options):
    local = {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}
    (folder / "lb.yml").write_text(json.dumps({"all": {"hosts": {"lb": local}}}))
    for name, text in {"job.yml": playbook, "take_out.yml": TAKE_OUT, "put_back.yml": put_back}.items():
        (folder / name).write_text(text.replace("/run/haproxy", str(lab.dir)))
    way_back = {"swarm_network_way_back": str(folder / "back-{time}.json"), **options.pop("variables", {})}
    return lab.play(folder / "job.yml", "--inventory", folder / "lb.yml", variables=way_back, **options)


def bridge(lab, node):
    return lab.inspect(node, "network", "docker_gwbridge")["IPAM"]["Config"][0]["Subnet"]


def test_a_file_that_is_missing_is_refused_before_any_change(swarm, tmp_path):
    played = play(swarm, tmp_path, PLAYBOOK.replace("put_back", "putback"), check=False)
    assert "swarm_network_after_node must name a file" in played.output
    assert bridge(swarm, 2).startswith("172.")


def test_no_request_fails_during_the_canary(swarm, tmp_path):
    asked = ["exec", "sw", "curl", "-s", "-o", "/dev/null", "-w", "%{http_code}", "127.0.0.1:8000"]
    codes = []
    with ThreadPoolExecutor() as pool:
        running = pool.submit(play, swarm, tmp_path)
        while not running.done():
            codes.append(swarm(*asked, check=False))
            time.sleep(0.2)
    shown = " ".join(running.result().output.split())
    assert set(codes) == {"200"}
    assert [bridge(swarm, node)[:4] for node in (1, 2)] == ["172.", "192."]
    for line in re.search(r"```text\n(.*?)```", GUIDE, re.S)[1].splitlines():
        assert " ".join(line.removeprefix("... ").split()) in shown


def test_a_health_check_that_fails_stops_the_run_and_the_way_back_is_the_jobs(swarm, tmp_path):
    sick = PUT_BACK.replace("index.html", "missing").replace("retries: 5", "retries: 1")
    other = {
        "swarm_network_reserved_subnets": ["192.168.128.0/17", "172.16.0.0/12"],
        "swarm_network_pool": "10.80.0.0/16",
    }
    before = [bridge(swarm, node) for node in (1, 2)]
    played = play(swarm, tmp_path, put_back=sick, variables={**other, "swarm_network_only_nodes": []}, check=False)
    assert played.status != 0
    assert "Could not run the tasks of after_node on n2" in played.output
    assert bridge(swarm, 1) == before[0]
    assert swarm.docker(1, "config", "ls", "--quiet") == ""
    (way_back,) = tmp_path.glob("back-*.json")
    assert str(way_back) in played.output

    # The next run plans only n1, and is stopped before it.
    (tmp_path / "stop.yml").write_text("- ansible.builtin.fail:")
    again = {**other, "swarm_network_only_nodes": [], "swarm_network_before_node": "stop.yml"}
    assert "before_node on n1" in play(swarm, tmp_path, variables=again, check=False).output
    assert list(tmp_path.glob("back-*.json")) == [way_back]
    entries = [each for each in json.loads(way_back.read_text())["networks"] if each["name"] == "docker_gwbridge"]
    assert sorted(each["to"]["pools"][0]["subnet"] for each in entries) == sorted(before)
