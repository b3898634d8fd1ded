"""Serves "ok" over HTTP and echoes UDP, on port 80. /NAME is passed on to the service NAME; /slow takes a second.

It starts no process for a request, which a guest is slow at. As the first process of its container, it ignores SIGTERM.
"""

import _thread
import socket
import time
from contextlib import suppress


def call(name: str) -> bytes:
    if name == "slow":
        time.sleep(1)
        return b"ok\n"
    try:
        with socket.create_connection((name.encode(), 80), timeout=15) as peer:  # type: ignore[arg-type]
            peer.sendall(b"GET / HTTP/1.1\r\n\r\n")
            return peer.recv(4096).partition(b"\r\n\r\n")[2]
    except OSError as error:
        return repr(error).encode()


def serve(client: socket.socket) -> None:
    with suppress(OSError), client:
        while request := client.recv(4096):
            name = request.split()[1].decode().lstrip("/")
            page = call(name) if name else b"ok\n"
            client.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(page), page))


def echo(own: socket.socket) -> None:
    own.bind(("", 80))
    while True:
        with suppress(OSError):
            own.sendto(*own.recvfrom(512))


_thread.start_new_thread(echo, (socket.socket(type=socket.SOCK_DGRAM),))
listener = socket.create_server(("", 80), backlog=512)
while True:
    _thread.start_new_thread(serve, (listener.accept()[0],))
