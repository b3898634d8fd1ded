"""Tests of the collection's Python alone. They need no root, no Java and no lab."""

from pathlib import Path

import pytest

JAVA = """#!/bin/sh
echo "$*" >>"$0.log"
for word; do
  case $word in
    -Xshare:dump) dumps=yes ;;
    -XX:SharedArchiveFile=*) archive=${word#*=} ;;
  esac
done
if [ "$dumps" ]; then echo classes >"$archive"; exit "${DUMP_STATUS:-0}"; fi
printf '{"request": %s}' "$(cat)"
exit "${ENGINE_STATUS:-0}"
"""


@pytest.fixture
def node_cache(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    path = tmp_path / "cache"
    path.mkdir(mode=0o700)
    monkeypatch.setenv("SWARMWRIGHT_ENGINE_CACHE", str(path))
    return path


@pytest.fixture
def java(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A stand-in for the installed Java. It logs its arguments, and answers with its request."""
    program = tmp_path / "jdk/bin/java"
    program.parent.mkdir(parents=True)
    program.write_text(JAVA)
    program.chmod(0o700)
    (tmp_path / "jdk/release").write_text('JAVA_VERSION="17.0.1"\n')
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "jdk"))
    return program
