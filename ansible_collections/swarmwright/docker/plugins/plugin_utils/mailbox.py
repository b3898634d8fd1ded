# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The playbook's side of an engine's mailbox: a private folder on its host, which is visited with shell commands."""

from __future__ import annotations

import json
import secrets
import shlex
from typing import Any

from ansible.errors import AnsibleError

from .errands import Result

LETTER = "swarmwright-letter "
VISIT_SECONDS = 2


class Mailbox:
    def __init__(self) -> None:
        self.path = f"/tmp/swarmwright-mail-{secrets.token_hex(12)}"
        self._is_own = f"[ -O {self.path} ] && [ ! -h {self.path} ]"

    def visit(self, action: Any, read: int, pause: float) -> list[Result] | None:
        """Says that `read` letters have been read, and waits a little for more. None if the host was not reached."""
        output = _run(
            action,
            f"naps={round(VISIT_SECONDS / pause)}",
            f"nap() {{ [ $naps -gt 0 ] && naps=$((naps - 1)) && sleep {pause}; }}",
            f"until {self._is_own}; do nap || exit 0; done",
            f"cd {self.path} || exit 0",
            f"echo {read} {secrets.token_hex(4)} >visit",
            f"n={read}",
            "echo",  # A login script may have left a line open.
            f"until [ -f out.$n ]; do [ -d {self.path} ] && nap || exit 0; done",
            f'while letter=$(cat out.$n 2>/dev/null); do printf "%s\\n" "{LETTER}$letter"; n=$((n + 1)); done',
        )
        if output is None:
            return None
        return [json.loads(line[len(LETTER) :]) for line in output.split("\n") if line.startswith(LETTER)]

    def leave(self, action: Any) -> None:
        """Says that there will be no more visits."""
        _run(action, f"{self._is_own} && echo 0 last >{self.path}/visit")

    def clear(self, action: Any) -> Result:
        """For an engine that died, and so has left its folder."""
        _run(action, f"{self._is_own} && rm -r {self.path}")
        return {}

    def answer(self, action: Any, number: int, answers: list[Result]) -> bool:
        """Whether the answers to the round with that number were delivered whole."""
        data = json.dumps({"answers": answers}).encode()
        draft = f"{self.path}/answers.$$"
        whole = f"[ $(wc -c <{draft}) -eq {len(data)} ] && mv {draft} {self.path}/in.{number}"
        if action.can_pipe():
            return _run(action, f"{self._is_own} && cat >{draft} && {whole}", data=data) is not None
        try:
            sent = action.send_file(data)
        except AnsibleError:
            return False
        return _run(action, f"{self._is_own} && cat {shlex.quote(sent)} >{draft} && {whole}") is not None


def _run(action: Any, *script: str, data: bytes | None = None) -> str | None:
    try:
        ended = action._low_level_execute_command(f"/bin/sh -c {shlex.quote('; '.join(script))}", in_data=data)
    except AnsibleError:
        return None
    return None if ended["rc"] else str(ended["stdout"])
