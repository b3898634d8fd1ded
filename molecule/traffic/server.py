"""Serves "ok" over HTTP and echoes UDP, on port 80. It starts no process for a request, which a guest is slow at."""

import select
import socket
from contextlib import suppress

listener = socket.create_server(("", 80), backlog=512)
echo = socket.socket(type=socket.SOCK_DGRAM)
echo.bind(("", 80))
clients: list[socket.socket] = []
while True:
    for ready in select.select([listener, echo, *clients], [], [])[0]:
        with suppress(OSError):
            if ready is listener:
                clients.append(listener.accept()[0])
            elif ready is echo:
                echo.sendto(*echo.recvfrom(512))
            else:
                clients.remove(ready)
                with ready:
                    if ready.recv(4096):
                        ready.sendall(b"HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\nok\n")
