"""A client that owes nothing to the collection. It never tries a request again.

client.py ready URL...           waits until each answers
client.py watch STOP_FILE URL... asks each ten times a second until STOP_FILE exists, and prints what it saw

An http:// URL gets a new connection for each request. A udp:// one gets a datagram to echo, from a new port.
"""

import http.client
import json
import socket
import sys
import threading
import time
from itertools import cycle, pairwise
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

PERIOD = 0.1
# A guest that is restarting a daemon can be slow to answer.
TIMEOUT = 20
SOURCE_PORTS = cycle(range(2000, 30000))


class Target:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._address = (str(parts.hostname), int(parts.port or 80))
        self._request = self._echo if parts.scheme == "udp" else self._fetch
        self.served: list[float] = []
        self.errors: list[str] = []

    def ask(self) -> None:
        began = time.strftime("%X")
        try:
            self._request()
        except (OSError, http.client.HTTPException) as error:
            self.errors.append(f"{began} {error!r}")
        else:
            self.served.append(time.monotonic())

    def _fetch(self) -> None:
        connection = http.client.HTTPConnection(*self._address, timeout=TIMEOUT)
        try:
            connection.request("GET", "/")
            if (page := connection.getresponse().read()) != b"ok\n":
                raise OSError(f"unexpected page {page!r}")
        finally:
            connection.close()

    def _echo(self) -> None:
        with socket.socket(type=socket.SOCK_DGRAM) as own:
            # The kernel might pick a port again while the nodes still remember its last flow.
            own.bind(("", next(SOURCE_PORTS)))
            own.settimeout(TIMEOUT)
            own.sendto(b"ok", self._address)
            own.recv(512)

    def report(self, began: float, ended: float) -> dict[str, Any]:
        gap = max(later - earlier for earlier, later in pairwise(sorted([began, *self.served, ended])))
        return {"served": len(self.served), "errors": sorted(self.errors), "longest_gap": round(gap, 1)}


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
