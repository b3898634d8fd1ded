# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""What the operator sees of a run, as it happens."""

from __future__ import annotations

import time
from collections.abc import Iterable

from ansible import constants
from ansible.utils.display import Display

QUIET_SECONDS = 12
NAMED_HOSTS = 5


class Commentary:
    def __init__(self, is_hidden: bool) -> None:
        self._is_hidden = is_hidden
        self._spoke_at = self._step_at = time.monotonic()

    def table(self, lines: Iterable[str]) -> None:
        text = "\n".join(lines)
        if text and not self._is_hidden:
            Display().display(text, stderr="json" in constants.DEFAULT_STDOUT_CALLBACK)
            self._spoke_at = time.monotonic()

    def say(self, line: str) -> None:
        """A line that begins with a space is about the step before it."""
        self.table([f"{time.strftime('%H:%M:%S')} {line}"])
        if not line.startswith(" "):
            self._step_at = time.monotonic()

    def warn(self, warnings: Iterable[str]) -> None:
        for warning in warnings:
            Display().warning(warning)

    def break_silence(self, awaited: list[str]) -> None:
        """For the waits that no engine can tell of, such as for its own delivery, or for a daemon that hangs."""
        if awaited and time.monotonic() - self._spoke_at > QUIET_SECONDS:
            more = f" and {len(awaited) - NAMED_HOSTS} more" if len(awaited) > NAMED_HOSTS else ""
            took = time.monotonic() - self._step_at
            self.say(f"  waiting for {', '.join(awaited[:NAMED_HOSTS])}{more} to end this step ({took:.0f} s so far)")
