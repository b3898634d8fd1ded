# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A private directory whose entries are named by their SHA-256, and checked against it on every use."""

from __future__ import annotations

import contextlib
import fcntl
import hashlib
import os
import pwd
import shutil
import tempfile
import time
from pathlib import Path
from typing import Iterator

UNUSED_SECONDS = 30 * 24 * 3600


class EngineUnavailableError(Exception):
    """The engine cannot be started, so nothing has been changed."""


def open_cache() -> Path:
    """The cache of the effective user, who after `become` may not be the one that HOME names."""
    cache = Path(os.environ.get("SWARMWRIGHT_ENGINE_CACHE") or f"{_home()}/.cache/swarmwright").expanduser().absolute()
    cache.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = cache.stat()
    if status.st_uid != os.geteuid() or status.st_mode & 0o022:
        raise EngineUnavailableError(
            f"The engine's cache {cache} can be written by another user, so programs in it cannot be trusted. "
            "Remove it, or set SWARMWRIGHT_ENGINE_CACHE to a private directory."
        )
    return cache


def _home() -> str:
    try:
        return pwd.getpwuid(os.geteuid()).pw_dir
    except KeyError:  # Containers often run under a user ID that has no account.
        return "~"


def file_digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def tree_digest(root: Path, files: list[Path] | None = None) -> str:
    """Covers the names and contents of `files`, by default of everything under `root`."""
    found = root.rglob("*") if files is None else files
    lines = sorted(f"{path.relative_to(root)} {file_digest(path)}\n" for path in found if path.is_file())
    return hashlib.sha256("".join(lines).encode()).hexdigest()


@contextlib.contextmanager
def scratch(cache: Path) -> Iterator[Path]:
    """A directory from which finished work can be renamed into the cache."""
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=cache) as path:
        yield Path(path)


@contextlib.contextmanager
def locked(path: Path, seconds: float) -> Iterator[None]:
    deadline = time.monotonic() + seconds
    with path.open("a", encoding="utf-8") as lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    raise EngineUnavailableError(f"Another run has held {path} for {seconds:.0f} s.") from None
                time.sleep(0.1)
        yield


def prune(cache: Path) -> None:
    """Removes what no run has used for a month. Users of an entry touch it."""
    for pattern in ("engine-*", "runtime-*", "scratch-*", "built-*"):
        for entry in cache.glob(pattern):
            with contextlib.suppress(OSError):  # Another run may be pruning too.
                if time.time() - entry.stat().st_mtime > UNUSED_SECONDS:
                    shutil.rmtree(entry)
