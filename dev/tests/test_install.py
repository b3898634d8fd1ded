"""Both ways of installing, used as people do: over SSH, with become, to nodes that have no Java."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from harness import PROJECT, run

BRIDGE = {"name": "bridge"}
ONE_TASK = [{"name": "check", "swarmwright.docker.docker_network_info": BRIDGE}]


@pytest.fixture(scope="module")
def lab(start_lab):
    # The oldest Ansible supports the Python of this release, and not that of the newer ones.
    lab = start_lab(2, java="no", ssh="yes", docker="20.10")
    assert lab.shell(1, "command -v java || ls /usr/lib/jvm || echo none") == "none"
    service = ["--name", "web", "--publish", "8080:80", "--mode", "global", "--stop-signal", "KILL"]
    lab.docker(1, "service", "create", "--detach", "--no-resolve-image", *service, lab.image, "httpd", "-f")
    return lab


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    """An installation from a repository with the working tree's files, and so with no jar."""
    repository = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=PROJECT).stdout.split("\0")[:-1]:
        if os.path.lexists(PROJECT / name):
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, repository / name, follow_symlinks=False)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    run(*git, "init")
    run(*git, "add", "--all")
    run(*git, "commit", "--no-gpg-sign", "--message", "Test")
    settings = install(f"git+file://{repository}", tmp_path_factory.mktemp("installed"))
    assert not list(settings["ANSIBLE_COLLECTIONS_PATH"].rglob("*.jar"))
    return settings


def install(source, directory):
    """Installs the collection, and gives the environment of a controller that knows only that copy."""
    settings = {
        "ANSIBLE_COLLECTIONS_PATH": directory / "collections",
        "SWARMWRIGHT_ENGINE_CACHE": directory / "cache",
        "SWARMWRIGHT_ENGINE_JAR": "",
    }
    run("ansible-galaxy", "collection", "install", source, env=settings, cwd=directory)
    return settings


def assert_moves_ingress(lab, subnet, **options):
    spec = lab.inspect(1, "service", "web")["Spec"]
    variables = {"swarm_network_ingress": {"subnet": subnet}, "swarm_network_strategy": "stop"}

    played = lab.play("swarmwright.docker.replace_ingress", inventory=lab.ssh_inventory, variables=variables, **options)

    for node in (1, 2):
        ingress = lab.inspect(node, "network", "ingress")
        assert ingress["IPAM"]["Config"][0]["Subnet"] == subnet
        assert "ingress-sbox" in ingress["Containers"]
        assert lab.docker(node, "ps", "--quiet", "--filter", "name=web")
    assert lab.inspect(1, "service", "web")["Spec"] == spec
    return played


def test_the_tarball_replaces_ingress_with_the_newest_ansible_and_pipelining(lab, tarball, tmp_path):
    assert tarball.stat().st_size < 20_000_000

    played = assert_moves_ingress(lab, "10.40.0.0/22", env={**install(tarball, tmp_path), "ANSIBLE_PIPELINING": "true"})

    assert "Maven" not in played.output
    assert played.output.count("Making a Java runtime") == 1
    assert lab.shell(2, "ls /root/.cache/swarmwright/engine-*/swarm_converge.sh")
    assert "was not tested" not in played.output, "the probe must work on the delivered runtime"


def test_a_git_install_says_what_it_lacks_to_build_the_engine(lab, from_git, tmp_path):
    ansible = Path(shutil.which("ansible-playbook")).parent
    (tmp_path / "python3").symlink_to(sys.executable)
    settings = {**from_git, "PATH": tmp_path, "SWARMWRIGHT_ENGINE_CACHE": tmp_path / "cache"}

    result = lab.play(ONE_TASK, env=settings, ansible=ansible, check=False).result("check")

    assert result["code"] == "engine_unavailable"
    assert "the controller lacks Maven" in result["msg"]


def test_a_git_install_builds_once_and_replaces_ingress_with_the_oldest_ansible(lab, from_git, oldest_ansible):
    for node in (1, 2):
        lab.shell(node, "rm -rf /root/.cache/swarmwright")

    settings = {**from_git, "ANSIBLE_PIPELINING": "false"}
    played = assert_moves_ingress(lab, "10.44.0.0/22", env=settings, ansible=oldest_ansible)

    assert played.output.count("Building the Swarmwright engine") == 1


@pytest.mark.parametrize(("oldest", "pipelining"), [(True, True), (False, False)])
def test_async_works_on_a_cold_cache_and_leaves_no_files(lab, oldest_ansible, oldest, pipelining):
    lab.shell(1, "rm -rf /root/.cache/swarmwright /home/deploy/.ansible/tmp")

    result = lab.task(
        "docker_network_info",
        BRIDGE,
        keywords={"async": 120, "poll": 1},
        inventory=lab.ssh_inventory,
        env={"ANSIBLE_PIPELINING": pipelining},
        ansible=oldest_ansible if oldest else None,
    )

    assert not result["failed"], result
    assert result["ansible_job_id"]
    assert result["network"]["Id"] == lab.inspect(1, "network", "bridge")["Id"]
    assert lab.shell(1, "find /home/deploy -name engine -o -name runtime") == ""


def test_a_member_of_the_docker_group_needs_no_become(lab):
    lab.shell(2, "chgrp deploy /var/run/docker.sock")

    variables = {"ansible_become": False}
    result = lab.task("docker_network_info", BRIDGE, host="n2", inventory=lab.ssh_inventory, variables=variables)

    assert not result["failed"], result
    assert lab.shell(2, "stat -c '%U %a' /home/deploy/.cache/swarmwright") == "deploy 700"
