"""A client that owes nothing to the collection.

client.py ready URL...           waits until each answers
client.py watch STOP_FILE URL... asks each five times a second until STOP_FILE exists, and prints what it saw

An http:// URL gets a new connection for each request. A udp:// one gets a datagram to echo, from a new port.
Neither is tried again. A keep:// one is asked over one connection, and again over a new one only if that was closed.
A slow:// one is the same with the path /slow, one request at a time, so that it nearly always waits for an answer.
"""

import http.client
import json
import socket
import sys
import threading
import time
from contextlib import closing, suppress
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PERIOD = 0.2
# A guest that is restarting a daemon can be slow to answer.
TIMEOUT = 20
SOURCE_PORTS = cycle(range(2000, 30000))


class Target:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._address = (str(parts.hostname), int(parts.port or 80))
        self._is_slow = parts.scheme == "slow"
        self._path = "/slow" if self._is_slow else parts.path or "/"
        kinds = {"udp": self._echo, "http": self._fetch, "keep": self._fetch_again, "slow": self._fetch_again}
        self._request = kinds[parts.scheme]
        self._kept = http.client.HTTPConnection(*self._address, timeout=TIMEOUT)
        self._turn = threading.Lock()
        self.reconnects = 0
        self.served: list[float] = []
        self.errors: list[str] = []

    def ask(self) -> None:
        if self._is_slow and self._turn.locked():
            return
        began = time.strftime("%X")
        try:
            self._request()
        except (OSError, http.client.HTTPException) as error:
            self.errors.append(f"{began} {error!r}")
        else:
            self.served.append(time.monotonic())

    def _fetch(self) -> None:
        with closing(http.client.HTTPConnection(*self._address, timeout=TIMEOUT)) as connection:
            self._get(connection)

    def _fetch_again(self) -> None:
        with self._turn:
            try:
                if self._kept.sock:
                    with suppress(ConnectionError):
                        return self._get(self._kept)
                    self._kept.close()
                    self.reconnects += 1
                return self._get(self._kept)
            except (OSError, http.client.HTTPException):
                self._kept.close()
                raise

    def _get(self, connection: http.client.HTTPConnection) -> None:
        connection.request("GET", self._path)
        if (page := connection.getresponse().read()) != b"ok\n":
            raise OSError(f"unexpected page {page!r}")

    def _echo(self) -> None:
        with socket.socket(type=socket.SOCK_DGRAM) as own:
            # The kernel might pick a port again while the nodes still remember its last flow.
            own.bind(("", next(SOURCE_PORTS)))
            own.settimeout(TIMEOUT)
            own.sendto(b"ok", self._address)
            own.recv(512)

    def report(self, began: float, ended: float) -> dict[str, Any]:
        gap = max(later - earlier for earlier, later in pairwise(sorted([began, *self.served, ended])))
        return {
            "served": len(self.served),
            "errors": sorted(self.errors),
            "reconnects": self.reconnects,
            "longest_gap": round(gap, 1),
        }


def ready(*urls: str) -> None:
    deadline = time.monotonic() + 300
    for url in urls:
        target = Target(url)
        while not target.served:
            if time.monotonic() > deadline:
                sys.exit(f"{url} does not answer: {target.errors[-1:]}")
            target.ask()
            time.sleep(0 if target.served else 1)


def watch(stop_file: str, *urls: str) -> None:
    """Each request has a thread, so a slow answer does not lower the rate."""
    targets = {url: Target(url) for url in urls}
    requests: list[threading.Thread] = []
    began = due = time.monotonic()
    while not requests or not (Path(stop_file).exists() or due > began + 3600):
        for target in targets.values():
            requests.append(threading.Thread(target=target.ask))
            requests[-1].start()
        due += PERIOD
        time.sleep(max(0, due - time.monotonic()))
    ended = time.monotonic()
    for request in requests:
        request.join()
    print(json.dumps({url: target.report(began, ended) for url, target in targets.items()}))


if __name__ == "__main__":
    if sys.argv[1] == "ready":
        ready(*sys.argv[2:])
    else:
        watch(*sys.argv[2:])
