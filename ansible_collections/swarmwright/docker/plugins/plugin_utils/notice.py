# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The leader's word for the operator, which is shown if the playbook ends in mid-run, as after Ctrl-C.

A task's process cannot show it, because its output goes through the playbook's process, which is gone by then. So the
task keeps it in a file, and the playbook's process shows what is left there as it exits.
"""

from __future__ import annotations

import atexit
from pathlib import Path

from ansible import constants
from ansible.utils.display import Display

FILE = Path(constants.DEFAULT_LOCAL_TMP, "swarmwright-notice")


def keep(text: str) -> None:
    fresh = FILE.with_suffix(".new")
    fresh.write_text(text, "utf-8")
    fresh.replace(FILE)


def drop() -> None:
    FILE.unlink(missing_ok=True)


# Ansible imports an action in the playbook's process before it forks the task's, and removes the folder after this.
@atexit.register
def _show() -> None:
    if FILE.exists():
        Display().display(FILE.read_text("utf-8"), color=constants.COLOR_ERROR, stderr=True)
