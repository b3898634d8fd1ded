# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""The action of every module.

It starts the engine directly where an earlier task has prepared that. Otherwise it runs the module, and sends the
engine or a Java runtime if the node asks for them.
"""

from __future__ import annotations

import json
import shlex
from pathlib import Path
from typing import Any

from ansible.plugins.action import ActionBase
from ansible.utils.unsafe_proxy import wrap_var

from ..module_utils.cache import EngineUnavailableError, file_digest
from ..module_utils.delivery import OFFER_VARIABLE, Offer, platform_name
from ..module_utils.engine import unavailable, write_request
from ..module_utils.java import INSTALL_JAVA
from ..module_utils.launcher import launch_script
from ..plugin_utils import artifacts, direct


class ActionModule(ActionBase):
    _supports_check_mode = True
    _supports_async = True

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        return self.run_module(self._task.action, self._task.args, task_vars)

    def run_module(self, module: str, args: dict[str, Any], task_vars: dict[str, Any] | None) -> dict[str, Any]:
        background = bool(self._task.async_val) and not self._connection.has_native_async
        try:
            jar = artifacts.engine_jar()
            engine = file_digest(jar)
            runtime = artifacts.built_runtime(engine)
        except (EngineUnavailableError, OSError) as error:
            return unavailable(error)
        call = direct.prepare(module, args) if self.can_pipe() else None
        if call and (result := self._start_directly(call, engine)):
            return result
        offer = Offer(engine, runtime.stem if runtime else "", stage_only=background, wants_launcher=bool(call))

        request = {"module_name": module, "module_args": dict(args), "task_vars": task_vars}
        try:
            result = self._call(offer, request)
            if "missing_parts" in result:
                offer = self._send(offer, jar, result["missing_parts"], result["platform"])
                result = self._call(offer, request)
        except EngineUnavailableError as error:
            return unavailable(error)
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        if background and not result.get("failed"):
            return self._call(Offer(offer.engine, offer.runtime), {**request, "wrap_async": True})
        return result

    def can_pipe(self) -> bool:
        """Only pipelining says that become and the connection let a command read standard input."""
        return not self._task.async_val and bool(self._is_pipelining_enabled("new"))

    def send_file(self, data: bytes) -> str:
        """Returns its path on the node, where it stays until the task ends."""
        shell = self._connection._shell
        folder = shell.tmpdir or self._make_tmp_path()
        sent: str = self._transfer_data(shell.join_path(folder, "data"), data)
        self._fixup_perms2([folder, sent], execute=True)
        return sent

    def _start_directly(self, call: direct.DirectCall, engine: str) -> dict[str, Any] | None:
        script = shlex.quote(launch_script(engine, call.module))
        ended = self._low_level_execute_command(
            f"{self._compute_environment_string()} /bin/sh -c {script}",
            in_data=write_request(call.module, call.args, bool(self._task.check_mode), bool(self._task.diff)),
        )
        result = call.result(ended["rc"], ended["stdout"], ended["stderr"])
        # What comes from a node must never be taken for a template.
        return dict(wrap_var(result)) if result else None

    def _call(self, offer: Offer, request: dict[str, Any]) -> dict[str, Any]:
        original = self._task.environment
        inherited = original if isinstance(original, list) else [original]
        self._task.environment = [*inherited, {OFFER_VARIABLE: json.dumps(offer)}]
        try:
            return dict(self._execute_module(**request))
        finally:
            self._task.environment = original

    def _send(self, offer: Offer, jar: Path, parts: list[str], platform: str) -> Offer:
        files = {"engine": jar} if "engine" in parts else {}
        if "runtime" in parts:
            if platform != platform_name():
                raise EngineUnavailableError(
                    f"This node has no Java 17 or later, and a runtime from the controller ({platform_name()}) "
                    f"cannot run on it ({platform}). {INSTALL_JAVA}"
                )
            files["runtime"] = artifacts.runtime(jar, offer.engine)
            offer = offer._replace(runtime=files["runtime"].stem)
        shell = self._connection._shell
        inbox = shell.tmpdir or self._make_tmp_path()
        sent = [self._transfer_file(str(file), shell.join_path(inbox, part)) for part, file in files.items()]
        self._fixup_perms2([inbox, *sent], execute=True)
        return offer._replace(inbox=inbox)
