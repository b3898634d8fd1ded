# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""A shell script that a module leaves in the cache, with which later tasks start the engine without Python."""

from __future__ import annotations

import contextlib
import os
import shlex
import subprocess
from pathlib import Path

from .cache import scratch
from .jvm import quick_command

STARTED = "swarmwright-engine-starts"
"""The line before the engine's output. Without it the engine did not start, and the module can be run instead."""


def launch_script(engine: str, module: str) -> str:
    """Runs the launcher if the node has one, in a cache that only this user can write to."""
    return (
        "cache=${SWARMWRIGHT_ENGINE_CACHE:-$HOME/.cache/swarmwright}; "
        f'launcher="$cache/engine-{engine}/{module}.sh"; '
        'if [ -O "$cache" ] && [ -f "$launcher" ]; then '
        'case $(ls -ldL "$cache") in d????-??-?*) . "$launcher" ;; esac; '
        # Some connections fail if their input is not read.
        "fi; cat >/dev/null"
    )


def leave_launcher(java: Path, jar: Path, module: str) -> None:
    """Call this once the files have been checked. The launcher starts the engine only while they stay the same."""
    # The launcher only saves time: no trouble with it may spoil a finished run.
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        quick = quick_command(java, jar, module)
        if not quick:
            return
        command, archive = quick
        cache, home = jar.parent.parent, java.parent.parent
        is_delivered = home.parent == cache
        of_java = sorted(path for path in home.rglob("*") if path.is_file()) if is_delivered else [home / "release"]
        cksum = ["cksum", *map(str, [jar, archive, java, *of_java])]
        sums = subprocess.run(cksum, capture_output=True, text=True, timeout=60, check=True).stdout.strip()
        in_use = [jar.parent, home] if is_delivered else [jar.parent]
        steps = [
            f'[ "${{JAVA_HOME-}}" = {shlex.quote(os.environ.get("JAVA_HOME", ""))} ]',
            f'[ "$({_line(cksum)} 2>/dev/null)" = {shlex.quote(sums)} ]',
            _line(["touch", "-c", *map(str, in_use)]),
            f"echo {STARTED}",
            _line(["exec", *command]),
        ]
        with scratch(cache) as work:
            # In braces, a file that is cut short does nothing at all.
            (work / "launcher").write_text("{\n" + " &&\n".join(steps) + "\n}\n", encoding="utf-8")
            (work / "launcher").rename(jar.parent / f"{module}.sh")


def _line(words: list[str]) -> str:
    return " ".join(shlex.quote(word) for word in words)
