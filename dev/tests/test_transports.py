"""TCP, mutual TLS and ssh against a lab daemon, through the engine's standard input."""

import json
import os
import shutil
from pathlib import Path

import pytest
import yaml
from harness import JAR, examples, run

NODE = "198.18.0.1"
TLS = f"tcp://{NODE}:2376"
KEYS = {
    "pkcs8": "genrsa -out {} 2048",
    "pkcs1": "genrsa -traditional -out {} 2048",
    "sec1": "ecparam -name prime256v1 -genkey -out {}",
}


def openssl(directory, words):
    run("openssl", *words.split(), cwd=directory)


def issue(directory, name, authority, key="sec1", extension="extendedKeyUsage=clientAuth"):
    openssl(directory, KEYS[key].format(f"{name}.key"))
    signer = f"-CA {authority}.pem -CAkey {authority}.key -addext basicConstraints=CA:false" if authority else ""
    extensions = f"-addext {extension}" if authority else ""
    openssl(directory, f"req -x509 -days 2 -subj /CN={name} -key {name}.key -out {name}.pem {signer} {extensions}")


@pytest.fixture(scope="module")
def lab(start_lab):
    """Its node has no Java, so a task that uses TLS does so on the controller's runtime."""
    return start_lab(1, 0, ssh="yes", java="no")


@pytest.fixture(scope="module")
def pki(lab):
    """Restarts the daemon with mutual TLS. The directory is the node's /etc/docker."""
    directory = lab.dir / "n1/etc"
    issue(directory, "ca", None)
    issue(directory, "other-ca", None)
    issue(directory, "server", "ca", extension=f"subjectAltName=IP:{NODE},DNS:daemon.test")
    issue(directory, "stranger", "other-ca")
    for key in KEYS:
        issue(directory, key, "ca", key)
    files = "--tlscacert /etc/docker/ca.pem --tlscert /etc/docker/server.pem --tlskey /etc/docker/server.key"
    (directory / "args").write_text(f"--host tcp://0.0.0.0:2376 --tlsverify {files}")
    lab("restart", 1)
    return directory


def engine(lab, args, module="docker_network_info", **environment):
    request = json.dumps({"module": module, "args": {"name": "bridge", **args}})
    variables = [f"{name}={value}" for name, value in environment.items()]
    java = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", JAR]
    return json.loads(lab("exec", 1, "env", *variables, *java, stdin=request, check=False))


def mutual(pki, client="sec1", **overrides):
    files = {"ca_path": "ca.pem", "client_cert": f"{client}.pem", "client_key": f"{client}.key"}
    files.update({name: overrides.pop(name) for name in files.keys() & overrides.keys()})
    paths = {name: str(pki / file) for name, file in files.items() if file}
    return {"docker_host": TLS, "validate_certs": True, **paths, **overrides}


@pytest.mark.parametrize("key", KEYS)
def test_mutual_tls_works_with_every_key_format(lab, pki, key):
    result = engine(lab, {**mutual(pki, key), "name": key}, "docker_network")
    assert result["network"] == lab.inspect(1, "network", key)


@pytest.mark.parametrize(
    "overrides",
    [
        {"docker_host": "127.0.0.1:2376", "tls_hostname": "daemon.test"},
        {"docker_host": "tcp://127.0.0.1", "validate_certs": False, "tls": True, "ca_path": "other-ca.pem"},
    ],
    ids=["another name", "unchecked"],
)
def test_the_check_of_the_daemon_can_be_redirected_or_waived(lab, pki, overrides):
    assert engine(lab, mutual(pki, **overrides))["exists"]


@pytest.mark.parametrize(
    ("overrides", "code", "words"),
    [
        ({"ca_path": "other-ca.pem"}, "tls_failed", "not signed by the authority in ca_path"),
        ({"docker_host": "tcp://127.0.0.1:2376"}, "tls_failed", "tls_hostname"),
        ({"client": "stranger"}, "tls_failed", "client_cert"),
        ({"client_key": "stranger.key"}, "tls_file_unusable", "not the key of the client certificate"),
        ({"client_key": "missing.key"}, "tls_file_unusable", "missing.key (client_key)"),
        ({"validate_certs": False}, "invalid_option", "without TLS"),
    ],
    ids=["wrong authority", "wrong name", "wrong client", "wrong key", "missing key", "certificates without TLS"],
)
def test_wrong_certificates_are_explained(lab, pki, overrides, code, words):
    result = engine(lab, mutual(pki, **overrides))
    assert (result["code"], words in result["msg"]) == (code, True), result


def test_a_key_with_a_passphrase_is_explained(lab, pki):
    openssl(pki, "pkey -in sec1.key -aes256 -passout pass:secret -out locked.key")
    assert "passphrase" in engine(lab, mutual(pki, client_key="locked.key"))["msg"]


def test_plain_http_to_a_tls_port_is_explained(lab, pki):
    result = engine(lab, {"docker_host": TLS})
    assert (result["code"], "TLS" in result["msg"]) == ("daemon_unreachable", True), result


def test_dockers_variables_are_enough_for_a_task(lab, pki):
    for source, name in [("pkcs1.pem", "cert.pem"), ("pkcs1.key", "key.pem")]:
        shutil.copy(pki / source, pki / name)
    environment = {"DOCKER_HOST": TLS, "DOCKER_TLS_VERIFY": "1", "DOCKER_CERT_PATH": "/etc/docker"}
    assert lab.task("docker_network_info", {"name": "bridge"}, keywords={"environment": environment})["exists"]
    assert engine(lab, {}, **{**environment, "DOCKER_CERT_PATH": pki / "typo"})["code"] == "tls_file_unusable"


@pytest.fixture(scope="module")
def ssh_path(lab):
    """A PATH whose ssh reads the lab's configuration in place of the user's."""
    wrapper = Path(lab.dir, "bin/ssh")
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {lab.dir}/ssh_config "$@"\n')
    wrapper.chmod(0o755)
    return f"{wrapper.parent}:{os.environ['PATH']}"


def test_ssh_reaches_the_daemon(lab, ssh_path):
    result = engine(lab, {"docker_host": "ssh://root@n1:22", "name": "far"}, "docker_network", PATH=ssh_path)
    assert result["network"] == lab.inspect(1, "network", "far")


@pytest.mark.parametrize(
    ("address", "words"),
    [("ssh://stranger@n1", "Permission denied"), ("ssh://root@n1/run/none.sock", "none.sock")],
)
def test_a_failure_of_ssh_is_passed_on(lab, ssh_path, address, words):
    result = engine(lab, {"docker_host": address}, PATH=ssh_path)
    assert (result["code"], words in result["msg"].partition("ssh exited")[2]) == ("daemon_unreachable", True), result


def test_plain_tcp_works_and_tls_never_falls_back_to_it(lab, pki):
    secure = (pki / "args").read_text()
    (pki / "args").write_text("--host tcp://127.0.0.1:2375 --tls=false")
    try:
        lab("restart", 1)
        assert engine(lab, {"docker_host": "tcp://localhost"})["exists"]
        assert "does not speak TLS" in engine(lab, {"docker_host": "tcp://localhost:2375", "tls": True})["msg"]
    finally:
        (pki / "args").write_text(secure)
        lab("restart", 1)


def test_the_manuals_example(lab, pki):
    shutil.copy(pki / "sec1.pem", pki / "cert.pem")
    shutil.copy(pki / "sec1.key", pki / "key.pem")
    (example,) = examples("docs/connections.md")
    played = lab.play(yaml.safe_load(example.replace("manager-1", NODE)))
    assert [record["result"]["exists"] for record in played.records] == [False]
