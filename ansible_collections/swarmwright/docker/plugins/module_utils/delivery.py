# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The node's side of delivery: finds the engine and a Java for it, or says what the controller must send."""

from __future__ import annotations

import json
import os
import platform
import shutil
import subprocess
import zipfile
from pathlib import Path
from typing import NamedTuple

from .cache import EngineUnavailableError, file_digest, locked, prune, scratch, tree_digest
from .java import INSTALL_JAVA, find_java

OFFER_VARIABLE = "SWARMWRIGHT_OFFER"
JAR_NAME = "swarmwright-engine.jar"


class Offer(NamedTuple):
    """What the action plugin tells the module. It travels in the environment, as it is no option of the task."""

    engine: str
    """SHA-256 of the jar."""
    runtime: str = ""
    """Tree digest of the controller's runtime, once it has built one."""
    inbox: str = ""
    """A directory on the node with the parts that were asked for, named `engine` and `runtime`."""
    stage_only: bool = False
    wants_launcher: bool = False
    """Whether the task could have started the engine directly."""


class MissingPartsError(Exception):
    def __init__(self, parts: list[str]) -> None:
        super().__init__(parts)
        self.parts = parts


def read_offer() -> Offer:
    if OFFER_VARIABLE not in os.environ:
        raise EngineUnavailableError("This module must be run through the collection's action plugin, by its name.")
    return Offer(*json.loads(os.environ.pop(OFFER_VARIABLE)))


def platform_name() -> str:
    return f"{platform.system()} {platform.machine()}"


def accept(offer: Offer, cache: Path) -> tuple[Path, Path]:
    """The java program and the jar, both checked."""
    jar = cache / f"engine-{offer.engine}" / JAR_NAME
    runtime = cache / f"runtime-{offer.runtime}"
    if offer.inbox:
        inbox = Path(offer.inbox)
        # Several inventory hosts may be one machine.
        with locked(cache / "delivery.lock", 300):
            if (inbox / "engine").exists() and not _has_jar(jar, offer):
                _install_jar(inbox / "engine", jar, cache)
            if (inbox / "runtime").exists() and not _has_runtime(runtime, offer):
                _install_runtime(inbox / "runtime", runtime, offer, cache)

    java = find_java("java")
    missing = [] if _has_jar(jar, offer) else ["engine"]
    if not java and not _has_runtime(runtime, offer):
        missing.append("runtime")
    if missing:
        raise MissingPartsError(missing)
    for used in [jar.parent] if java else [jar.parent, runtime]:
        os.utime(used)
    if offer.inbox:
        prune(cache)
    return java or runtime / "bin/java", jar


def _has_jar(jar: Path, offer: Offer) -> bool:
    return jar.is_file() and file_digest(jar) == offer.engine


def _has_runtime(runtime: Path, offer: Offer) -> bool:
    return os.access(runtime / "bin/java", os.X_OK) and tree_digest(runtime) == offer.runtime


def _install_jar(sent: Path, jar: Path, cache: Path) -> None:
    with scratch(cache) as work:
        shutil.copyfile(sent, work / JAR_NAME)
        shutil.rmtree(jar.parent, ignore_errors=True)
        jar.parent.mkdir(mode=0o700)
        (work / JAR_NAME).rename(jar)


def _install_runtime(sent: Path, runtime: Path, offer: Offer, cache: Path) -> None:
    with scratch(cache) as work:
        unpacked = work / "runtime"
        try:
            with zipfile.ZipFile(sent) as archive:
                archive.extractall(unpacked)
        except zipfile.BadZipFile:
            return  # Still missing, which the action plugin reports.
        if tree_digest(unpacked) != offer.runtime:
            return
        for path in unpacked.rglob("*"):
            path.chmod(0o700)
        _try_runtime(unpacked / "bin/java")
        shutil.rmtree(runtime, ignore_errors=True)
        unpacked.rename(runtime)


def _try_runtime(java: Path) -> None:
    try:
        trial = subprocess.run([str(java), "-version"], capture_output=True, timeout=60, check=False)
        if trial.returncode == 0:
            return
        cause = " ".join(trial.stderr.decode(errors="replace").split())[:400]
    except FileNotFoundError:
        cause = "it needs another C library"
    except PermissionError:
        cause = "the cache is on a file system that allows no programs; SWARMWRIGHT_ENGINE_CACHE moves it"
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    raise EngineUnavailableError(
        f"This node has no Java 17 or later, and the controller's runtime cannot run here ({cause}). {INSTALL_JAVA}"
    )
