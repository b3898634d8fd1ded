"""A node of the fake swarm. Real nodes start their engines on their own processors, so these do not start one here."""

import http.client
import os

from ansible.plugins.connection.local import Connection as Local

from ansible_collections.swarmwright.docker.plugins.module_utils.launcher import STARTED

DOCUMENTATION = """
name: fake_node
short_description: Has the fake swarm's process serve a node's calls. The manager that plans and leads runs as usual
description: Only for the benchmark.
extends_documentation_fragment: [connection_pipelining]
"""


class Connection(Local):
    def exec_command(self, cmd: str, in_data: bytes | None = None, sudoable: bool = True) -> tuple[int, bytes, bytes]:
        request = in_data or b""
        if not request.startswith(b'{"module"') or not (b'"survey":' in request or b'"work":' in request):
            status, output, errors = super().exec_command(cmd, in_data, sudoable)
            return status, output, errors
        engine = http.client.HTTPConnection("127.0.0.1", int(os.environ["BENCH_ENGINE_PORT"]), timeout=600)
        engine.request("POST", "/", request)
        return 0, STARTED.encode() + engine.getresponse().read(), b""
