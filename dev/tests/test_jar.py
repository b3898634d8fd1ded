"""The packed jar, which holds only parts of its libraries, against a daemon's stand-in on the loopback address."""

import json
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest
from harness import JAR, run

KEYS = {
    "pkcs8": "genrsa -out {} 2048",
    "pkcs1": "genrsa -traditional -out {} 2048",
    "sec1": "ecparam -name prime256v1 -genkey -out {}",
    "ed25519": "genpkey -algorithm ed25519 -out {}",
}


@contextmanager
def daemon(address: str = "127.0.0.1", tls: ssl.SSLContext | None = None) -> Iterator[tuple[int, list[str]]]:
    """A daemon without networks. Gives its port, and the host and path of each request."""
    seen: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            seen.append(self.headers["Host"] + self.path)
            self.send_response(404 if "/networks/" in self.path else 200)
            self.send_header("Api-Version", "1.44")
            self.send_header("Content-Length", "2")
            self.send_header("Connection", "close")
            self.end_headers()
            self.wfile.write(b"[]")

    class Server(ThreadingHTTPServer):
        address_family = socket.AF_INET6 if ":" in address else socket.AF_INET

    with Server((address, 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield server.server_port, seen
        finally:
            server.shutdown()


def engine(*flags: str, **args: Any) -> Any:
    request = json.dumps({"module": "docker_network_info", "args": {"name": "absent", **args}})
    return json.loads(run("java", "-XX:TieredStopAtLevel=1", *flags, "-jar", JAR, stdin=request, check=False).stdout)


def identity(directory: Path, kind: str) -> tuple[Path, Path]:
    run("openssl", *KEYS[kind].format("key.pem").split(), cwd=directory)
    run("openssl", "req", "-x509", "-subj", "/CN=localhost", "-key", "key.pem", "-out", "cert.pem", cwd=directory)
    return directory / "cert.pem", directory / "key.pem"


def mutual(certificate: Path, key: Path, offered_key: Path) -> Any:
    """Both sides have the same certificate, which is its own authority."""
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate)
    tls.load_cert_chain(certificate, key)
    tls.verify_mode = ssl.CERT_REQUIRED
    files = {"ca_path": str(certificate), "client_cert": str(certificate), "client_key": str(offered_key)}
    with daemon(tls=tls) as (port, _):
        return engine(docker_host=f"https://127.0.0.1:{port}", tls_hostname="localhost", **files)


@pytest.mark.parametrize("kind", KEYS)
def test_every_kind_of_key_is_read(tmp_path: Path, kind: str) -> None:
    certificate, key = identity(tmp_path, kind)
    assert mutual(certificate, key, key).get("exists") is False


def test_a_key_is_found_in_an_untidy_file(tmp_path: Path) -> None:
    certificate, key = identity(tmp_path, "pkcs1")
    untidy = tmp_path / "both.pem"
    untidy.write_text("\ufeff" + (certificate.read_text().strip() + key.read_text()).replace("\n", "\r\n  "))
    assert mutual(certificate, key, untidy).get("exists") is False


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        ("openssl pkey -in key.pem -aes256 -passout pass:secret", "passphrase"),
        ("openssl rsa -in key.pem -traditional -aes256 -passout pass:secret", "passphrase"),
        ("head -n 5 key.pem", "is damaged"),
        ("sed 3d key.pem", "is damaged"),
        ("sed 2d key.pem", "is damaged"),
        ("sed 3s/./?/ key.pem", "is damaged"),
        ("grep -e ----- key.pem", "is damaged"),
        ("cat cert.pem", "holds no PEM private key"),
        ("openssl genrsa -traditional 2048", "is not the key of the client certificate"),
    ],
)
def test_an_unusable_key_is_explained(tmp_path: Path, spoil: str, words: str) -> None:
    certificate, key = identity(tmp_path, "pkcs1")
    spoilt = tmp_path / "spoilt.pem"
    spoilt.write_text(run(*spoil.split(), cwd=tmp_path).stdout)
    result = mutual(certificate, key, spoilt)
    assert (result["code"], words in result["msg"]) == ("tls_file_unusable", True), result


@pytest.mark.parametrize(("address", "host"), [("127.0.0.1", "docker_proxy"), ("::1", "[::1]")])
def test_plain_tcp_keeps_host_and_prefix_and_needs_no_relay(tmp_path: Path, address: str, host: str) -> None:
    (tmp_path / "hosts").write_text("127.0.0.1 docker_proxy\n")
    flags = [f"-Djdk.net.hosts.file={tmp_path}/hosts", f"-Djava.io.tmpdir={tmp_path}/missing"]
    with daemon(address) as (port, seen):
        assert engine(*flags, docker_host=f"tcp://{host}:{port}/docker/").get("exists") is False
    assert seen[0] == f"{host}:{port}/docker/_ping"


def test_a_name_that_does_not_resolve_is_explained(tmp_path: Path) -> None:
    (tmp_path / "hosts").touch()
    result = engine(f"-Djdk.net.hosts.file={tmp_path}/hosts", docker_host="tcp://docker_proxy:2375")
    assert (result["code"], "its name does not resolve" in result["msg"]) == ("daemon_unreachable", True)


def test_a_misspelt_option_gets_its_likely_meaning() -> None:
    assert 'Did you mean "timeout"?' in engine(timeuot=5)["msg"]


def test_an_ordinary_request_loads_neither_library_and_no_tls(tmp_path: Path) -> None:
    with daemon() as (port, _):
        engine(f"-Xlog:class+load:file={tmp_path}/classes", docker_host=f"tcp://127.0.0.1:{port}")
    loaded = (tmp_path / "classes").read_text()
    assert "swarmwright.docker.Api " in loaded
    assert "org.bouncycastle" not in loaded
    assert "org.apache.commons.text" not in loaded
    assert "sun.security.ssl.SSLContextImpl" not in loaded
