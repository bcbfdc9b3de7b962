"""A WSGI server with the manners of bjoern, which the stock image runs.

One thread serves every connection, a request is read whole before the
application sees it, and sys.exit in the application ends the process.
"""

import io
import selectors
import socket
import sys
import traceback
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar
from urllib.parse import unquote
from wsgiref.types import WSGIApplication, WSGIEnvironment

# A step in a conversation yields the event it waits for, and returns its result.
T = TypeVar("T")
Step = Generator[int, None, T]

CRASH = b"HTTP/1.1 500 Internal Server Error\r\nContent-Length: 0\r\n\r\n"


class Connection:
    def __init__(self, app: WSGIApplication, peer: socket.socket, address: str) -> None:
        self.app, self.peer, self.address = app, peer, address
        self.unread = bytearray()

    def converse(self) -> Step[None]:
        keep_alive = True
        while keep_alive:
            environ = yield from self.read_request()
            keep_alive = environ["SERVER_PROTOCOL"] == "HTTP/1.1" and environ.get("HTTP_CONNECTION") != "close"
            try:
                pieces = respond(self.app, environ)
                first = next(pieces)
            except SystemExit:
                raise
            except BaseException:
                traceback.print_exc()
                yield from self.write(CRASH)
                return
            yield from self.write(first)
            for piece in pieces:
                yield from self.write(piece)

    def read_request(self) -> Step[WSGIEnvironment]:
        environ = parse_head((yield from self.read_through(b"\r\n\r\n")).decode("latin-1"))
        if environ.get("HTTP_EXPECT", "").lower() == "100-continue":
            yield from self.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        body = io.BytesIO()
        if environ.get("HTTP_TRANSFER_ENCODING") == "chunked":
            while size := int((yield from self.read_through(b"\r\n")), 16):
                body.write((yield from self.read(size)))
                yield from self.read(2)
            yield from self.read_through(b"\r\n")
        else:
            body.write((yield from self.read(int(environ.get("CONTENT_LENGTH", 0)))))
        body.seek(0)
        return environ | {"wsgi.input": body, "REMOTE_ADDR": self.address}

    def read_through(self, mark: bytes) -> Step[bytes]:
        while (end := self.unread.find(mark)) < 0:
            yield from self.receive()
        return (yield from self.read(end + len(mark)))[:end]

    def read(self, size: int) -> Step[bytes]:
        while len(self.unread) < size:
            yield from self.receive()
        data = bytes(self.unread[:size])
        del self.unread[:size]
        return data

    def receive(self) -> Step[None]:
        yield selectors.EVENT_READ
        data = self.peer.recv(64 << 10)
        if not data:
            raise ConnectionResetError
        self.unread += data

    def write(self, data: bytes) -> Step[None]:
        # Waiting first is a quirk: a finished reply can sit behind other calls.
        rest = memoryview(data)
        while rest:
            yield selectors.EVENT_WRITE
            rest = rest[self.peer.send(rest) :]


def parse_head(head: str) -> WSGIEnvironment:
    request_line, *lines = head.split("\r\n")
    method, target, protocol = request_line.split(" ")
    path, _, query = target.partition("?")
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": method,
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote(path, "latin-1"),
        "QUERY_STRING": query,
        "SERVER_PROTOCOL": protocol,
        "SERVER_NAME": "0.0.0.0",
        "SERVER_PORT": "8888",
        "wsgi.url_scheme": "http",
        "wsgi.errors": sys.stderr,
        "wsgi.input_terminated": True,
    }
    for line in lines:
        name, _, value = line.partition(":")
        key = name.upper().replace("-", "_")
        if "_" not in name:
            environ[key if key in ("CONTENT_LENGTH", "CONTENT_TYPE") else "HTTP_" + key] = value.strip()
    return environ


def respond(app: WSGIApplication, environ: WSGIEnvironment) -> Iterator[bytes]:
    """Yields a reply as it is written: the head goes out with the body's first piece."""
    head: list[str] = []

    def start_response(status: str, headers: list[tuple[str, str]], _error: Any = None, /) -> Callable[[bytes], object]:
        head[:] = [f"HTTP/1.1 {status}", *(f"{name}: {value}" for name, value in headers)]
        return len

    body = app(environ, start_response)
    try:
        pieces = filter(None, body)
        first = next(pieces, b"")
        chunked = bool(first) and not any(line.lower().startswith("content-length:") for line in head)
        frame = as_chunk if chunked else bytes
        if chunked:
            head.append("Transfer-Encoding: chunked")
        yield "\r\n".join([*head, "", ""]).encode("latin-1") + frame(first)
        yield from map(frame, pieces)
        yield frame(b"")
    finally:
        if hasattr(body, "close"):
            body.close()


def as_chunk(data: bytes) -> bytes:
    return b"%x\r\n%b\r\n" % (len(data), data)


def run(app: WSGIApplication, host: str, port: int) -> None:
    listener = socket.create_server((host, port), backlog=1024, reuse_port=True)
    listener.setblocking(False)
    selector = selectors.DefaultSelector()
    selector.register(listener, selectors.EVENT_READ)
    while True:
        # The stock server, too, looks for signals ten times a second.
        for key, _ in selector.select(0.1):
            if key.fileobj is not listener:
                advance(selector, *key.data)
                continue
            peer, address = listener.accept()
            peer.setblocking(False)
            conversation = Connection(app, peer, address[0]).converse()
            selector.register(peer, next(conversation), (peer, conversation))


def advance(selector: selectors.BaseSelector, peer: socket.socket, conversation: Step[None]) -> None:
    try:
        selector.modify(peer, next(conversation), (peer, conversation))
    except Exception as error:
        if not isinstance(error, StopIteration | ConnectionError):
            traceback.print_exc()
        selector.unregister(peer)
        peer.close()
