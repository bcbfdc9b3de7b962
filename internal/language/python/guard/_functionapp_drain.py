"""Takes SIGTERM over from the stock server, which exits with calls unanswered."""

import atexit
import contextlib
import os
import select
import signal
import socket
import struct
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType

PORT = int(os.environ.get("RUNTIME_PORT", "8888"))
POLL = 0.05
QUIET_POLLS = 4
# From Linux's struct tcp_info: milliseconds since data was last sent and received, then bytes sent and received.
TCP_INFO = struct.Struct("=44xI4xI64xQQ")


class Drain:
    def __init__(self, busy: Callable[[], bool]) -> None:
        self.busy = busy
        self.begun = False
        self.users_handler: object = None
        self.handler = self.begin
        signal.signal(signal.SIGTERM, self.handler)
        # A process pool stops its workers with SIGTERM.
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))

    def reclaim(self) -> None:
        """Puts off a handler that the user's code has installed until the calls are done."""
        if (previous := signal.signal(signal.SIGTERM, self.handler)) is not self.handler:
            self.users_handler = previous

    def begin(self, _signal: int, _frame: FrameType | None) -> None:
        if not self.begun:
            self.begun = True
            threading.Thread(target=self.exit_when_idle, daemon=True).start()

    def exit_when_idle(self) -> None:
        quiet = 0
        while quiet < QUIET_POLLS:
            time.sleep(POLL)
            quiet = 0 if self.busy() or waiting_requests() else quiet + 1
        with contextlib.suppress(BaseException):
            if callable(self.users_handler):
                self.users_handler(signal.SIGTERM, None)
        with contextlib.suppress(BaseException):
            atexit._run_exitfuncs()
            sys.stdout.flush()
        os._exit(0)


def waiting_requests(but_from: str = "") -> int:
    """Asks the kernel, because the server shows nothing of requests that are queued or still arriving."""
    waiting = 0
    for fd in map(int, os.listdir("/dev/fd")):
        with contextlib.suppress(OSError):
            if os.get_blocking(fd):
                continue  # Not the server's, and wrapping it could change its mode.
            # Borrowed, not duplicated: a copy would keep a closed connection open.
            connection = socket.SocketType(fileno=fd)
            try:
                waiting += is_waiting(connection, but_from)
            finally:
                connection.detach()
    return waiting


def is_waiting(connection: socket.SocketType, but_from: str) -> bool:
    if connection.family != socket.AF_INET or connection.getsockname()[1] != PORT:
        return False
    # Whose connection waits to be accepted is not known, so a probe leaves it out too.
    if but_from and connection.getpeername()[0] == but_from:
        return False
    unread = select.poll()
    unread.register(connection, select.POLLIN)
    if unread.poll(0):
        return True
    info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, TCP_INFO.size)
    since_sent, since_received, sent, received = TCP_INFO.unpack(info)
    return bool(since_received < since_sent or (received and not sent))
