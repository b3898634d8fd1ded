# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Starts the engine's JVM quickly, and ties its life to this process."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import zlib
from pathlib import Path
from typing import Callable

from .cache import EngineUnavailableError, locked, scratch

FLAGS = [
    # A run is short and mostly waits: start-up and footprint matter, peak speed does not.
    "-XX:TieredStopAtLevel=1",
    "-XX:CompileThresholdScaling=10",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xms32m",
    # Standard output belongs to the result.
    "-Xlog:disable",
    "-XX:+DisplayVMOutputToStderr",
    "-Dfile.encoding=UTF-8",
]
PR_SET_PDEATHSIG = 1


def run_engine(java: Path, jar: Path, module: str, request: bytes) -> subprocess.CompletedProcess[bytes]:
    """Runs one request. The first successful run of a module leaves a class archive that speeds up the rest.

    The engine keeps its own deadlines, and ending it from here could only interrupt a change.
    """
    prefix = _prefix(java, jar, module)
    archive = _find_archive(jar.parent, prefix)
    if archive:
        return _java(java, _from_archive(archive, jar), request)
    with scratch(jar.parent.parent) as work:
        finished = _java(java, [f"-XX:DumpLoadedClassList={work}/classes", "-jar", str(jar)], request)
        if finished.returncode == 0:
            # The archive only saves time: no trouble with it may spoil a finished run.
            trouble = contextlib.suppress(OSError, subprocess.TimeoutExpired, EngineUnavailableError)
            with trouble, locked(jar.parent / f"{module}.lock", 0):
                _write_archive(java, jar, work, module, prefix)
        return finished


def quick_command(java: Path, jar: Path, module: str) -> tuple[list[str], Path] | None:
    """The command that starts the engine from the module's class archive, and that archive, if there is one."""
    archive = _find_archive(jar.parent, _prefix(java, jar, module))
    return ([str(java), *FLAGS, *_from_archive(archive, jar)], archive) if archive else None


def _from_archive(archive: Path, jar: Path) -> list[str]:
    return [f"-XX:SharedArchiveFile={archive}", "-jar", str(jar)]


def _prefix(java: Path, jar: Path, module: str) -> str:
    """Changes whenever the JVM would reject an existing archive."""
    return f"{module}-" + _checksum(f"{java} {java.stat().st_mtime_ns} {jar} {jar.stat().st_mtime_ns}".encode())


def _checksum(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def _find_archive(directory: Path, prefix: str) -> Path | None:
    """A damaged archive crashes the JVM, so each carries its checksum in its name."""
    for archive in directory.glob(f"{prefix}-*.jsa"):
        with contextlib.suppress(FileNotFoundError):
            if archive.stem.endswith(_checksum(archive.read_bytes())):
                return archive
            archive.unlink()
    return None


def _write_archive(java: Path, jar: Path, work: Path, module: str, prefix: str) -> None:
    """A dump in a JVM of its own, unlike one at exit, cannot harm the run and needs no base archive."""
    if _find_archive(jar.parent, prefix):
        return
    archive = work / "archive"
    dump = ["-Xshare:dump", f"-XX:SharedClassListFile={work}/classes", f"-XX:SharedArchiveFile={archive}"]
    if _java(java, [*dump, "-cp", str(jar)], b"", timeout=120).returncode == 0:
        for outdated in jar.parent.glob(f"{module}-*.jsa"):
            outdated.unlink()
        archive.rename(jar.parent / f"{prefix}-{_checksum(archive.read_bytes())}.jsa")


def _java(
    java: Path, arguments: list[str], stdin: bytes, timeout: float | None = None
) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(
        [str(java), *FLAGS, *arguments],
        input=stdin,
        capture_output=True,
        timeout=timeout,
        check=False,
        preexec_fn=_die_with_this_process() if sys.platform == "linux" else None,
    )


def _die_with_this_process() -> Callable[[], None]:
    """An orphan would go on changing the swarm unseen. A killed engine leaves a journal for the next run."""
    prctl = ctypes.CDLL(None).prctl
    parent = os.getpid()

    def in_child() -> None:
        prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != parent:
            os._exit(1)

    return in_child
