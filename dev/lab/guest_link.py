"""Carries commands and Docker's sockets between the machine and a guest, whatever the nodes do to their own links.

guest_link.py serve                    in the guest
guest_link.py run COMMAND...           runs a command there, with this one's streams and exit status
guest_link.py forward SOCKET...        offers each of the guest's unix sockets under the same path
"""

import json
import os
import socket
import struct
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Lock, Thread
from typing import IO, Any

GUEST = ("198.18.0.253", 7000)
# The number of a stream, and how many bytes of it follow.
HEADER = struct.Struct("!BI")
REQUEST, STDOUT, STDERR, STATUS = range(4)
CHUNK = 1 << 16


def start(work: Callable[..., None], *arguments: Any) -> Thread:
    thread = Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def send(link: socket.socket, stream: int, data: bytes) -> None:
    link.sendall(HEADER.pack(stream, len(data)) + data)


def receive(link: socket.socket) -> tuple[int, bytes]:
    stream, size = HEADER.unpack(link.recv(HEADER.size, socket.MSG_WAITALL))
    return stream, link.recv(size, socket.MSG_WAITALL)


def pour(read: Callable[[], bytes], link: socket.socket) -> None:
    with suppress(OSError):
        for data in iter(read, b""):
            link.sendall(data)
    with suppress(OSError):
        link.shutdown(socket.SHUT_WR)


def join(one: socket.socket, other: socket.socket) -> None:
    with one, other:
        back = start(pour, partial(other.recv, CHUNK), one)
        pour(partial(one.recv, CHUNK), other)
        back.join()


def ask(request: dict[str, Any]) -> socket.socket:
    link = socket.create_connection(GUEST, timeout=60)
    link.settimeout(None)
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    send(link, REQUEST, json.dumps(request).encode())
    return link


def execute(link: socket.socket, command: list[str]) -> None:
    sending = Lock()

    def copy(stream: int, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            for data in iter(partial(os.read, pipe.fileno(), CHUNK), b""):
                with sending:
                    send(link, stream, data)

    process = subprocess.Popen(command, stdin=link.fileno(), stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    for copier in [start(copy, STDOUT, process.stdout), start(copy, STDERR, process.stderr)]:
        copier.join()
    status = process.wait()
    send(link, STATUS, bytes([status if status >= 0 else 128 - status]))
    # To close with input unread would reset the connection, and lose that status.
    while link.recv(CHUNK):
        pass


def answer(link: socket.socket) -> None:
    with suppress(OSError), link, socket.socket(socket.AF_UNIX) as local:
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        request = json.loads(receive(link)[1])
        if "command" in request:
            execute(link, request["command"])
        else:
            local.connect(request["socket"])
            join(link, local)


def accept(listener: socket.socket, handle: Callable[[socket.socket], None]) -> None:
    while True:
        start(handle, listener.accept()[0])


def run(*command: str) -> None:
    link = ask({"command": command})
    start(pour, partial(os.read, 0, CHUNK), link)
    while (frame := receive(link))[0] != STATUS:
        output = sys.stdout if frame[0] == STDOUT else sys.stderr
        output.buffer.write(frame[1])
        output.flush()
    sys.exit(frame[1][0])


def forward(path: str) -> None:
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(path)
    listener.listen()
    accept(listener, lambda client: join(client, ask({"socket": path})))


if __name__ == "__main__":
    if sys.argv[1] == "serve":
        server = socket.create_server(GUEST)
        print("guest is up", flush=True)
        accept(server, answer)
    elif sys.argv[1] == "run":
        run(*sys.argv[2:])
    else:
        for forwarder in [start(forward, path) for path in sys.argv[2:]]:
            forwarder.join()
