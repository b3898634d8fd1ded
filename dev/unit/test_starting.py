"""Class archives, and the script that starts the engine without Python."""

import os
import subprocess
from pathlib import Path

import pytest

from ansible_collections.swarmwright.docker.plugins.module_utils.jvm import quick_command, run_engine
from ansible_collections.swarmwright.docker.plugins.module_utils.launcher import STARTED, launch_script, leave_launcher


@pytest.fixture
def jar(node_cache: Path) -> Path:
    path = node_cache / "engine-digest/engine.jar"
    path.parent.mkdir()
    path.write_text("the engine")
    return path


def archives(jar: Path) -> list[Path]:
    return list(jar.parent.glob("*.jsa"))


def launch() -> str:
    command = ["sh", "-c", launch_script("digest", "module")]
    return subprocess.run(command, input="1", capture_output=True, text=True, timeout=30, check=True).stdout


def test_the_first_success_leaves_an_archive_from_which_the_next_run_starts(java: Path, jar: Path) -> None:
    assert run_engine(java, jar, "module", b"1").stdout == b'{"request": 1}'
    run_engine(java, jar, "module", b"1")

    (archive,) = archives(jar)
    _first, _dump, second = java.with_suffix(".log").read_text().splitlines()
    assert second.endswith(f"-XX:SharedArchiveFile={archive} -jar {jar}")
    assert quick_command(java, jar, "another") is None


@pytest.mark.parametrize(("failing", "status"), [("ENGINE_STATUS", 1), ("DUMP_STATUS", 0)])
def test_a_failure_leaves_no_archive_and_keeps_the_result(
    java: Path, jar: Path, monkeypatch: pytest.MonkeyPatch, failing: str, status: int
) -> None:
    monkeypatch.setenv(failing, "1")
    finished = run_engine(java, jar, "module", b"1")
    assert (finished.returncode, finished.stdout, archives(jar)) == (status, b'{"request": 1}', [])


def test_an_archive_is_not_used_once_it_is_damaged_or_java_is_updated(java: Path, jar: Path) -> None:
    run_engine(java, jar, "module", b"1")
    archives(jar)[0].write_text("damaged")
    assert quick_command(java, jar, "module") is None

    run_engine(java, jar, "module", b"1")
    os.utime(java, (0, 0))
    assert quick_command(java, jar, "module") is None
    run_engine(java, jar, "module", b"1")
    assert len(archives(jar)) == 1


@pytest.mark.parametrize("change", ["jar", "archive", "release", "JAVA_HOME", "mode", "launcher"])
def test_the_launcher_starts_the_engine_only_while_all_is_as_it_was_checked(
    java: Path, jar: Path, monkeypatch: pytest.MonkeyPatch, change: str
) -> None:
    assert launch() == ""
    run_engine(java, jar, "module", b"1")
    leave_launcher(java, jar, "module")
    assert launch() == f'{STARTED}\n{{"request": 1}}'

    files = {"jar": jar, "archive": archives(jar)[0], "release": java.parents[1] / "release"}
    if change in files:
        files[change].write_text("another")
    elif change == "JAVA_HOME":
        monkeypatch.setenv("JAVA_HOME", "/another")
    elif change == "mode":
        jar.parents[1].chmod(0o720)
    else:
        (jar.parent / "module.sh").unlink()
    assert launch() == ""
