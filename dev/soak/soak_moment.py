"""When a fault strikes. Counting Docker's events finds the same step on a fast machine and a slow one."""

import select
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from soak_lab import Lab
from soak_runs import DEADLINE


@dataclass(frozen=True)
class Moment:
    events: int
    delay: float

    def __str__(self) -> str:
        return f"{self.delay:.2f} s after event {self.events}"


class Events:
    def __init__(self, lab: Lab, node: int, manager: int) -> None:
        # Every manager reports the swarm's events, so each kind is taken from one daemon.
        self._streams = []
        for source, scope in ((node, "local"), (manager, "swarm")):
            stream = lab.connect(source)
            query = f'since={time.time():.6f}&filters={{"scope":["{scope}"]}}'
            stream.sendall(f"GET /events?{query} HTTP/1.0\r\n\r\n".encode())
            self._streams.append(stream)

    def close(self) -> None:
        for stream in self._streams:
            stream.close()

    def wait_for(self, moment: Moment, has_ended: Callable[[], bool]) -> bool:
        """False if the run ended first."""
        deadline, seen = time.monotonic() + DEADLINE, 0
        while seen < moment.events:
            if has_ended() or time.monotonic() > deadline:
                return False
            seen += sum(chunk.count(b'"timeNano"') for chunk in self._read())
        time.sleep(moment.delay)
        return not has_ended()

    def _read(self) -> Iterable[bytes]:
        for stream in select.select(self._streams, [], [], 0.1)[0]:
            try:
                chunk = stream.recv(1 << 16)
            except OSError:
                chunk = b""
            if not chunk:  # The run restarted this daemon.
                self._streams.remove(stream)
                stream.close()
            yield chunk
