"""Asks the kernel about the server's connections. WSGI shows nothing of a request until its turn."""

import contextlib
import os
import select
import socket
import struct
from collections.abc import Iterator
from typing import NamedTuple

PORT = int(os.environ.get("RUNTIME_PORT", "8888"))
# From Linux's struct tcp_info: milliseconds since data was last sent and received, then bytes sent and received.
TCP_INFO = struct.Struct("=44xI4xI64xQQ")
# Those times are counted in the kernel's ticks, which are at most this long.
KERNEL_TICK_MILLIS = 10


class Connection(NamedTuple):
    fd: int
    peer: str  # Empty for the listener.
    unread: bool
    unanswered: bool
    silent_seconds: float


def connections() -> Iterator[Connection]:
    for fd in map(int, os.listdir("/dev/fd")):
        with contextlib.suppress(OSError, struct.error):
            if os.get_blocking(fd):
                continue  # Not the server's, and wrapping it could change its mode.
            # Borrowed, not duplicated: a copy would keep a closed connection open.
            borrowed = socket.SocketType(fileno=fd)
            try:
                ours = borrowed.family == socket.AF_INET and borrowed.getsockname()[1] == PORT
                connection = describe(borrowed) if ours else None
            finally:
                borrowed.detach()
            if connection:
                yield connection


def describe(connection: socket.SocketType) -> Connection:
    poll = select.poll()
    poll.register(connection, select.POLLIN)
    unread = bool(poll.poll(0))
    if connection.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
        return Connection(connection.fileno(), "", unread, unread, 0)
    info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, TCP_INFO.size)
    since_sent, since_received, sent, received = TCP_INFO.unpack(info)
    unanswered = unread or since_received < since_sent or (received > 0 and sent == 0)
    silent_seconds = (since_received - KERNEL_TICK_MILLIS) / 1000
    return Connection(connection.fileno(), connection.getpeername()[0], unread, unanswered, silent_seconds)


def waiting_requests(*, but_from: tuple[str, ...] = ()) -> int:
    """Counts the requests that are queued, still arriving or being worked on."""
    return sum(each.unanswered for each in connections() if each.peer not in but_from)


def hang_up() -> None:
    """Closes the listener and all connections behind the server's back: each becomes a pipe that stays silent."""
    silent, _ = os.pipe()
    for each in connections():
        os.dup2(silent, each.fd)


def least_wait(peer: str) -> float:
    """How long ago, at least, the request arrived that was just read from peer."""
    waits = [each.silent_seconds for each in connections() if each.peer == peer and not each.unread]
    return max(0, min(waits, default=0))
