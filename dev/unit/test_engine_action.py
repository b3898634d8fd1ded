"""The action of every module, against a node that answers from a script."""

import json
from pathlib import Path
from typing import Any
from unittest.mock import Mock

import pytest

from ansible_collections.swarmwright.docker.plugins.action.engine import ActionModule
from ansible_collections.swarmwright.docker.plugins.module_utils.cache import EngineUnavailableError, file_digest
from ansible_collections.swarmwright.docker.plugins.module_utils.delivery import OFFER_VARIABLE, Offer, platform_name
from ansible_collections.swarmwright.docker.plugins.module_utils.launcher import STARTED
from ansible_collections.swarmwright.docker.plugins.plugin_utils import artifacts

Result = dict[str, Any]
DONE = {"changed": True}


class Action(ActionModule):
    def __init__(self, *results: Result, launched: str | None = None, background: int = 0) -> None:
        """`launched` is what the launcher prints, over a connection with pipelining."""
        self._task = Mock(async_val=background, environment=[{"OWN": "kept"}], check_mode=False, diff=False)
        self._connection = Mock(has_native_async=False, _shell=Mock(tmpdir="/inbox", join_path="{}/{}".format))
        self._is_pipelining_enabled = Mock(return_value=launched is not None)
        self._low_level_execute_command = Mock(return_value={"rc": 0, "stdout": launched, "stderr": ""})
        self._compute_environment_string = self._fixup_perms2 = self._remove_tmp_path = Mock()
        self._transfer_file = Mock()
        self.results = list(results)
        self.offers: list[Offer] = []

    def _execute_module(self, **_request: Any) -> Result:
        own, added = self._task.environment
        assert own == {"OWN": "kept"}
        self.offers.append(Offer(*json.loads(added[OFFER_VARIABLE])))
        return self.results.pop(0)

    def prune(self) -> Result:
        return self.run_module("swarmwright.docker.swarm_prune", {}, {})


@pytest.fixture(autouse=True)
def jar(tmp_path: Path, node_cache: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    path = tmp_path / "engine.jar"
    path.write_text("the engine")
    monkeypatch.setenv("SWARMWRIGHT_ENGINE_JAR", str(path))
    return path


def test_a_launcher_spares_the_module() -> None:
    action = Action(launched=STARTED + json.dumps(DONE))
    assert action.prune()["changed"]
    assert action.offers == []
    request = json.loads(action._low_level_execute_command.call_args.kwargs["in_data"])
    assert (request["module"], request["check_mode"], request["diff"]) == ("swarm_prune", False, False)


def test_without_a_launcher_the_module_is_asked_to_leave_one(jar: Path) -> None:
    action = Action(DONE, launched="")
    assert action.prune() == DONE
    assert action.offers == [Offer(file_digest(jar), wants_launcher=True)]
    assert action._task.environment == [{"OWN": "kept"}]


def test_only_what_the_node_lacks_is_sent(jar: Path) -> None:
    action = Action({"missing_parts": ["engine"], "platform": platform_name()}, DONE)
    assert action.prune() == DONE
    action._transfer_file.assert_called_once_with(str(jar), "/inbox/engine")
    assert [offer.inbox for offer in action.offers] == ["", "/inbox"]


def test_no_runtime_is_sent_to_another_platform() -> None:
    action = Action({"missing_parts": ["engine", "runtime"], "platform": "Plan9 mips"})
    result = action.prune()
    assert result["code"] == "engine_unavailable"
    assert "cannot run on it (Plan9 mips)" in result["msg"]
    action._transfer_file.assert_not_called()


def test_a_background_task_delivers_first() -> None:
    action = Action({"changed": False}, DONE, launched="", background=60)
    assert action.prune() == DONE
    assert [offer.stage_only for offer in action.offers] == [True, False]


def test_a_jar_that_cannot_be_read_changes_nothing(jar: Path) -> None:
    jar.unlink()
    result = Action().prune()
    assert (result["code"], result["changed"]) == ("engine_unavailable", False)


def test_a_controller_without_maven_is_told_what_to_install(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("SWARMWRIGHT_ENGINE_JAR")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EngineUnavailableError, match="the controller lacks Maven"):
        artifacts.engine_jar()


def test_a_build_that_fails_is_quoted_and_leaves_nothing(
    java: Path, node_cache: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    for name in ("mvn", "javac"):
        java.with_name(name).write_text("#!/bin/sh\necho no such library >&2; exit 1\n")
        java.with_name(name).chmod(0o700)
    monkeypatch.delenv("SWARMWRIGHT_ENGINE_JAR")
    monkeypatch.setenv("PATH", str(java.parent))
    with pytest.raises(EngineUnavailableError, match="mvn failed on the controller:\nno such library"):
        artifacts.engine_jar(announce=lambda message: None)
    assert [path.name for path in node_cache.iterdir()] == ["build.lock"]
