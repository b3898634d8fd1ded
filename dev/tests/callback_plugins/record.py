"""Writes every task's result as one line of JSON, for the tests to read."""

import json
import os

from ansible.plugins.callback import CallbackBase


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "record"

    def v2_runner_on_ok(self, result):
        self._record(result, failed=False)

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self._record(result, failed=True)

    def v2_runner_on_unreachable(self, result):
        self._record(result, failed=True)

    def _record(self, result, failed):
        values = {**result._result, "failed": failed}
        entry = {"host": result._host.get_name(), "task": result.task_name, "result": values}
        with open(os.environ["RECORD_FILE"], "a", encoding="utf-8") as file:
            print(json.dumps(entry, default=str), file=file)
