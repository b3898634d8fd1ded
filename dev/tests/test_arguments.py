"""What a module sends to the engine and makes of its answer. An engine that echoes shows the request."""

import pytest
from harness import play, run

ECHO = """
public class Echo {
  public static void main(String[] arguments) throws Exception {
    System.err.println("working");
    String request = new String(System.in.readAllBytes());
    System.out.println("{\\"changed\\": true, \\"warnings\\": [\\"mind this\\"], \\"request\\": " + request + "}");
  }
}
"""
TASKS = {
    "typed": {"swarmwright.docker.swarm_ingress": {"strategy": " Stop ", "mtu": "1400", "encrypted": "yes"}},
    "list": {"swarmwright.docker.swarm_ingress": {"reserved_subnets": "10.1.0.0/16, 10.2.0.0/16"}},
    "null": {"swarmwright.docker.swarm_ingress": {"strategy": None, "timeout": None, "subnet": None}},
    "alias": {"swarmwright.docker.swarm_ingress": {"docker_url": "unix:///tmp/é", "debug": True}},
    "environment": {"swarmwright.docker.swarm_ingress": {}, "environment": {"DOCKER_TIMEOUT": "7", "DOCKER_TLS": ""}},
    "group": {
        "swarmwright.docker.swarm_ingress": {},
        "module_defaults": {"group/swarmwright.docker.docker": {"timeout": 9}},
    },
    "modes": {"swarmwright.docker.swarm_ingress": {}, "check_mode": True, "diff": True},
    "misspelt": {"swarmwright.docker.swarm_ingress": {"subent": "10.0.0.0/24"}, "ignore_errors": True},
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    work = tmp_path_factory.mktemp("echo")
    (work / "Echo.java").write_text(ECHO)
    run("javac", "--release", "17", "Echo.java", cwd=work)
    run("jar", "--create", "--file", "echo.jar", "--main-class", "Echo", "Echo.class", cwd=work)
    settings = {"SWARMWRIGHT_ENGINE_JAR": work / "echo.jar", "SWARMWRIGHT_ENGINE_CACHE": work / "cache"}
    return play([{"name": name, **task} for name, task in TASKS.items()], hosts="localhost", env=settings)


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("typed", {"strategy": "stop", "mtu": 1400, "encrypted": True}),
        ("list", {"reserved_subnets": ["10.1.0.0/16", "10.2.0.0/16"]}),
        ("null", {"strategy": "refuse", "timeout": 60, "subnet": "absent"}),
        ("alias", {"docker_host": "unix:///tmp/é", "docker_url": "absent"}),
        ("environment", {"timeout": 7, "tls": False}),
        ("group", {"timeout": 9}),
    ],
)
def test_the_engine_gets_clean_canonical_options(played, task, expected):
    args = played.result(task, "localhost")["request"]["args"]
    assert {name: args.get(name, "absent") for name in expected} == expected


@pytest.mark.parametrize(("task", "on"), [("modes", True), ("typed", False)])
def test_check_mode_and_diff_reach_the_engine(played, task, on):
    request = played.result(task, "localhost")["request"]
    assert (request["module"], request["check_mode"], request["diff"]) == ("swarm_ingress", on, on)


def test_a_misspelt_option_gets_its_likely_meaning(played):
    result = played.result("misspelt", "localhost")
    assert result["code"] == "invalid_option"
    assert "did you mean 'subnet'?" in result["msg"]


def test_warnings_are_ansibles_and_progress_is_shown_only_on_request(played):
    assert "[WARNING]: mind this" in played.output
    assert "progress" not in played.result("typed", "localhost")
    assert "working" in played.result("alias", "localhost")["progress"]
