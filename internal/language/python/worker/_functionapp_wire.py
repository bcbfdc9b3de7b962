"""Speaks the guard's protocol on a connection, for any WSGI application."""

import contextlib
import io
import os
import select
import socket
import sys
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote_to_bytes

from _functionapp_deadline import Expired, interruptible
from _functionapp_load import Loader
from _functionapp_report import current_call

App = Callable[[dict[str, Any], Any], Any]


def adopt_caller(environ: dict[str, Any]) -> dict[str, Any]:
    """Puts in what the guard knows of the caller, and a socket cannot."""
    current_call.set(call := environ.pop("HTTP_X_FUNCTIONAPP_CALL"))
    scheme, prefix, address, port, *_ = call.split(" ")
    environ.update(REMOTE_ADDR=address, REMOTE_PORT=port, SCRIPT_NAME=unquote_to_bytes(prefix).decode("latin-1"))
    environ["wsgi.url_scheme"] = scheme
    return environ


def read_request(stream: io.BufferedIOBase, threaded: bool = False) -> dict[str, Any] | None:
    """Reads the one form in which the guard sends a request, or None at the end of the connection."""
    lines = []
    while (line := stream.readline()) != b"\r\n":
        if not line:
            return None
        lines.append(line[:-2].decode("latin-1"))
    method, target, protocol = lines[0].split(" ")
    headers: dict[str, str] = {}
    for header in lines[1:]:
        name, _, value = header.partition(": ")
        headers[name] = f"{headers[name]}{'; ' if name == 'Cookie' else ', '}{value}" if name in headers else value
    call = headers.pop("X-Functionapp-Call")
    length = headers.pop("Content-Length", "")
    body = stream.read(int(length or 0))
    if len(body) < int(length or 0):
        return None
    path, _, query = target.partition("?")
    environ: dict[str, Any] = {"HTTP_" + name.upper().replace("-", "_"): value for name, value in headers.items()}
    environ |= {
        "HTTP_X_FUNCTIONAPP_CALL": call,
        "REQUEST_METHOD": method,
        "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
        "QUERY_STRING": query,
        "REQUEST_URI": call.split(" ")[1] + target,
        "CONTENT_TYPE": headers.get("Content-Type", ""),
        "CONTENT_LENGTH": length,
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "8888",
        "SERVER_PROTOCOL": protocol,
        "wsgi.version": (1, 0),
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": threaded,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }
    return adopt_caller(environ)


class Reply:
    """Writes one WSGI response. Its head waits for the first piece of the body, up to which a 500 is still possible."""

    def __init__(self, connection: socket.socket, method: str) -> None:
        self.connection, self.method = connection, method
        self.begun = False

    def start(self, status: str, headers: list[tuple[str, str]], error: Any = None) -> Callable[[bytes], None]:
        if error and self.begun:
            raise error[1]
        headers = [(name, value) for name, value in headers if name.lower() != "transfer-encoding"]
        length = next((int(value) for name, value in headers if name.lower() == "content-length"), None)
        # How much of the body is still to come, or None if it goes in chunks.
        self.left = 0 if self.method == "HEAD" or status[:3] in ("204", "304") else length
        if self.left is None:
            headers.append(("Transfer-Encoding", "chunked"))
        self.head = "\r\n".join([f"HTTP/1.1 {status}", *map(": ".join, headers), "\r\n"]).encode("latin-1", "replace")
        return self.write_piece

    def send(self, app: App, environ: dict[str, Any]) -> bool:
        """Returns whether the reply is whole."""
        body = app(environ, self.start)
        try:
            for piece in filter(None, body):
                if self.begun and self.abandoned():
                    return False
                self.write_piece(piece)
            if self.left is None or not self.begun:
                self.write(b"0\r\n\r\n" if self.left is None else b"")
            return not self.left
        finally:
            if hasattr(body, "close"):
                body.close()

    def abandoned(self) -> bool:
        """The guard closes its half of the connection when nobody waits for the rest."""
        poll = select.poll()
        poll.register(self.connection, select.POLLIN)
        return bool(poll.poll(0))

    def write_piece(self, piece: bytes) -> None:
        if self.left is not None:
            self.write(piece[: self.left])
            self.left = max(0, self.left - len(piece))
        elif piece:
            self.write(b"%x\r\n%b\r\n" % (len(piece), piece))

    def write(self, data: bytes) -> None:
        data, self.begun = data if self.begun else self.head + data, True
        self.connection.sendall(data)


def server_error(_environ: dict[str, Any], start: Any) -> list[bytes]:
    start("500 Internal Server Error", [("Content-Type", "text/plain")])
    return [b"Internal Server Error\n"]


def answer(app: App, loader: Loader, connection: socket.socket, environ: dict[str, Any]) -> bool:
    """Runs one call, and returns whether the connection can carry another."""
    connection.sendall(b"HTTP/1.1 102 Processing\r\n\r\n")
    reply = Reply(connection, environ["REQUEST_METHOD"])
    try:
        return interruptible(lambda: reply.send(app, environ))
    except Expired as error:
        loader.report_error("stopped", error)
    except SystemExit as error:
        # Threads of the code's must not keep a dead worker from being replaced.
        loader.report_error("exception", error)
        os._exit(error.code if isinstance(error.code, int) else 1)
    except Exception as error:
        loader.report_error("exception", error)
        return not reply.begun and reply.send(server_error, environ)
    return False


def serve(app: App, loader: Loader, connection: socket.socket, threaded: bool = False) -> None:
    connection.settimeout(None)  # The code may have set a default for its own sockets.
    with connection, connection.makefile("rb") as stream, contextlib.suppress(OSError):
        while (environ := read_request(stream, threaded)) and answer(app, loader, connection, environ):
            connection.sendall(b"END\r\n")
        connection.shutdown(socket.SHUT_RDWR)  # A fork may hold a copy.


def listen(address: str) -> socket.socket:
    listener = socket.socket(socket.AF_UNIX)
    listener.settimeout(None)
    listener.bind(address)
    listener.listen(socket.SOMAXCONN)
    return listener
