# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds an installed Java that is new enough, without paying for starting one."""

from __future__ import annotations

import os
import re
import shutil
from pathlib import Path
from typing import Iterator

OLDEST = 17
INSTALL_JAVA = (
    "Install Java 17 or later on the node: default-jre-headless or openjdk-17-jre-headless (Debian, Ubuntu), "
    "java-21-openjdk-headless (Red Hat, Fedora, SUSE) or openjdk17-jre-headless (Alpine)."
)


def find_java(program: str) -> Path | None:
    """The path of `program`, such as java or jlink, in the first suitable Java that has it."""
    for home in _homes():
        if os.access(home / "bin" / program, os.X_OK) and _version(home) >= OLDEST:
            return home / "bin" / program
    return None


def _homes() -> Iterator[Path]:
    if os.environ.get("JAVA_HOME"):
        yield Path(os.environ["JAVA_HOME"])
    on_path = shutil.which("java")
    if on_path:
        yield Path(on_path).resolve().parent.parent
    yield from sorted(Path("/usr/lib/jvm").glob("*"))


def _version(home: Path) -> int:
    try:
        found = re.search(rb'^JAVA_VERSION="(\d+)', (home / "release").read_bytes(), re.MULTILINE)
    except OSError:
        return 0
    return int(found.group(1)) if found else 0
