"""What a module sends to the engine and makes of its answer. An engine that echoes shows the request."""

import pytest
from harness import play, run

ECHO = """
public class Echo {
  public static void main(String[] arguments) throws Exception {
    System.err.println("working");
    String request = new String(System.in.readAllBytes());
    System.out.print("{\\"timeout_variable\\": \\"" + System.getenv("DOCKER_TIMEOUT") + "\\", ");
    System.out.println("\\"changed\\": true, \\"warnings\\": [\\"mind this\\"], \\"request\\": " + request + "}");
  }
}
"""
TASKS = {
    "typed": {"swarmwright.docker.swarm_ingress": {"strategy": " Stop ", "mtu": "1400", "encrypted": "yes"}},
    "list": {"swarmwright.docker.swarm_ingress": {"reserved_subnets": "10.1.0.0/16, 10.2.0.0/16"}},
    "null": {"swarmwright.docker.swarm_ingress": {"strategy": None, "wait_timeout": None, "subnet": None}},
    "alias": {"swarmwright.docker.swarm_ingress": {"docker_url": "unix:///tmp/é", "debug": True}},
    "environment": {"swarmwright.docker.swarm_ingress": {}, "environment": {"DOCKER_TIMEOUT": "7", "DOCKER_TLS": ""}},
    "group": {
        "swarmwright.docker.swarm_ingress": {},
        "module_defaults": {"group/swarmwright.docker.docker": {"timeout": 9}},
    },
    "modes": {"swarmwright.docker.swarm_ingress": {}, "check_mode": True, "diff": True},
    "secret": {"swarmwright.docker.swarm_member": {"join_token": "open-sesame", "listen_addr": "see open-sesame"}},
    "hidden": {"swarmwright.docker.swarm_member": {"listen_addr": "not-for-logs"}, "no_log": True},
    "home": {"swarmwright.docker.swarm_ingress": {"ca_path": "$PLACE/ca.pem"}, "environment": {"PLACE": "/there"}},
    "braces": {"swarmwright.docker.swarm_ingress": {"name": "{% raw %}{{ 6 * 7 }}{% endraw %}"}, "register": "echo"},
    "reuse": {"ansible.builtin.debug": {"msg": "{{ echo.request.args.name }}"}},
    "misspelt": {"swarmwright.docker.swarm_ingress": {"subent": "10.0.0.0/24"}, "ignore_errors": True},
}


@pytest.fixture(scope="module", params=["by the module", "directly", "directly in the oldest Ansible"])
def route(request):
    return request.param


@pytest.fixture(scope="module")
def played(route, request, tmp_path_factory):
    work = tmp_path_factory.mktemp("echo")
    (work / "Echo.java").write_text(ECHO)
    run("javac", "--release", "17", "Echo.java", cwd=work)
    run("jar", "--create", "--file", "echo.jar", "--main-class", "Echo", "Echo.class", cwd=work)
    settings = {"SWARMWRIGHT_ENGINE_JAR": work / "echo.jar", "SWARMWRIGHT_ENGINE_CACHE": work / "cache"}
    # The first run of each module prepares the direct start.
    first = [{f"swarmwright.docker.{module}": {}} for module in ("swarm_ingress", "swarm_member")]
    return play(
        first + [{"name": name, **task} for name, task in TASKS.items()],
        "-vvv",
        hosts="localhost",
        env=settings,
        variables={"ansible_pipelining": route != "by the module"},
        ansible=request.getfixturevalue("oldest_ansible") if "oldest" in route else None,
    )


def test_the_module_runs_only_where_it_must(played, route):
    # The two first runs, one of which also asks for the jar, and the tasks "home" and "misspelt".
    assert (played.output.count("Using module file") == 5) == (route != "by the module")


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        ("typed", {"strategy": "stop", "mtu": 1400, "encrypted": True}),
        ("list", {"reserved_subnets": ["10.1.0.0/16", "10.2.0.0/16"]}),
        ("null", {"strategy": "refuse", "wait_timeout": 120, "subnet": "absent"}),
        ("alias", {"docker_host": "unix:///tmp/é", "docker_url": "absent"}),
        ("home", {"ca_path": "/there/ca.pem"}),
        ("group", {"timeout": 9}),
    ],
)
def test_the_engine_gets_clean_canonical_options(played, task, expected):
    args = played.result(task, "localhost")["request"]["args"]
    assert {name: args.get(name, "absent") for name in expected} == expected


def test_dockers_variables_are_read_by_the_module_or_left_to_the_engine(played, route):
    result = played.result("environment", "localhost")
    assert result["timeout_variable"] == "7"
    assert result["request"]["args"].get("timeout") == (7 if route == "by the module" else None)


def test_secrets_reach_neither_the_output_nor_a_command_line(played):
    assert played.result("secret", "localhost")["request"]["args"]["listen_addr"] == "see ********"
    assert "open-sesame" not in played.output
    assert "not-for-logs" not in played.output


def test_a_result_is_never_taken_for_a_template(played):
    assert played.result("reuse", "localhost")["msg"] == "{{ 6 * 7 }}"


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
