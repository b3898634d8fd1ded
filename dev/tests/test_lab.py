"""The lab keeps its own promises."""

import shutil
import subprocess
from pathlib import Path

import pytest
from harness import CACHE, PROJECT, Lab, run


def test_stopping_dockerd_ends_its_containers_and_spares_the_node(lab):
    lab.docker(2, "run", "--detach", "--stop-signal", "KILL", lab.image, "sleep", "7777")
    assert lab.shell(2, "pgrep -cx sleep") == "1"

    lab("kill", 2)
    assert lab.shell(2, "pgrep -cx 'sleep|dockerd|containerd' || true") == "0"
    assert lab.shell(2, "systemctl is-active docker || true") == "inactive"

    lab.shell(2, "systemctl restart docker")
    assert lab.docker(2, "info", "--format", "{{.Name}}") == "n2"


def test_down_leaves_no_process_cgroup_or_file(lab):
    inits = [int(path.read_text()) for path in lab.dir.glob("*/init.pid")]
    script = "echo ready; exec sleep 600"
    with subprocess.Popen(
        ["env", f"LAB={lab.env['LAB']}", PROJECT / "dev/lab/lab", "exec", "1", "sh", "-c", script],
        stdout=subprocess.PIPE,
    ) as visitor:
        visitor.stdout.readline()
        assert cgroups(lab)

        lab("down")

        assert visitor.wait(timeout=30) < 0
    assert len(inits) == 3
    assert not [pid for pid in inits if run("cat", f"/proc/{pid}/cmdline", check=False).stdout]
    assert not cgroups(lab)
    assert not lab.dir.exists()


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [("../elsewhere", ["dir"], "LAB must be"), ("absent", ["up", "2", "3"], "MANAGERS must be a number from 0 to 2")],
)
def test_bad_input_is_refused(start_lab, name, arguments, message):
    finished = run(PROJECT / "dev/lab/lab", *arguments, env={"LAB": name}, check=False)

    assert finished.returncode == 1
    assert message in finished.stderr
    assert not Lab("absent").dir.exists()


def test_a_folder_without_the_programs_is_refused(start_lab, tmp_path: Path) -> None:
    finished = run(PROJECT / "dev/lab/lab", "up", 1, env={"LAB": "absent", "LAB_DOCKERD": tmp_path}, check=False)

    assert (finished.returncode, "LAB_DOCKERD must be a folder" in finished.stderr) == (1, True)
    assert not Lab("absent").dir.exists()


def test_nodes_run_the_programs_of_a_folder(start_lab, tmp_path) -> None:
    run(PROJECT / "dev/lab/lab", "prepare", "28")
    for program in ("dockerd", "docker-proxy"):
        with Path(shutil.copy(CACHE / "roots/28/usr/sbin" / program, tmp_path)).open("ab") as copy:
            copy.write(b"marked")

    lab = start_lab(1, 0, docker="28", dockerd=tmp_path)

    assert lab.shell(1, "tail -c 6 /proc/$(pidof -s dockerd)/exe") == "marked"
    assert lab.shell(1, "tail -c 6 $(command -v docker-proxy)") == "marked"


def cgroups(lab):
    name = f"swarmwright.{lab.env['LAB']}"
    return [*Path("/sys/fs/cgroup").glob(name), *Path("/sys/fs/cgroup").glob(f"*/{name}")]
