"""Stops code that overruns its deadline, with as little force as will do.

1. A timer raises Expired in it, so that its finally blocks run.
2. If it catches that and goes on, Expired is raised again from its except block.
3. If it cannot be interrupted, the process ends, and the kubelet restarts it.
"""

import contextlib
import faulthandler
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any, BinaryIO, NoReturn, TypeVar

from _functionapp_settings import TIMEOUT, log

T = TypeVar("T")

TICK = 0.1
# Counted in the watchdog's own ticks after a deadline, which stretch when the CPU is short.
TICKS_TO_CLEAN_UP = 3
TICKS_TO_STOP = 20
# How long past a deadline native code may keep every Python thread from running.
SECONDS_FROZEN = 5
# SIGALRM is free for the user's code to take. This one stands in for it then.
NUDGE = signal.SIGVTALRM


class Expired(BaseException):
    """Not an Exception, so that "except Exception" lets it pass."""


class Watchdog:
    def __init__(self) -> None:
        self.deadline: float | None = None
        self.overdue_ticks = 0
        self.interrupted = False
        self.termination_log = open_termination_log()
        self.hang_log: BinaryIO = self.termination_log
        self.patience = TIMEOUT
        self.fuse_lock = threading.Lock()
        self.main_thread = threading.get_ident()
        self.alarm = self.interrupt
        signal.signal(signal.SIGALRM, self.alarm)
        signal.signal(NUDGE, self.alarm)
        threading.Thread(target=self.watch, daemon=True).start()
        if address := os.environ.get("FUNCTIONAPP_HEALTH_ADDRESS"):
            threading.Thread(target=answer_kubelet, args=[listen(address)], daemon=True).start()

    def run(self, work: Callable[[], T], seconds: float) -> T:
        """Returns what work does, or raises Expired."""
        if seconds <= 0:
            raise Expired
        # Unlike a thread, a timer also reaches code that keeps the interpreter's lock, such as a regex.
        timed = signal.getsignal(signal.SIGALRM) is self.alarm
        self.overdue_ticks, self.interrupted = 0, False
        self.deadline = time.monotonic() + seconds
        if timed:
            signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            result = interruptible(work)
        except Exception as error:
            if self.interrupted:
                raise Expired from error
            raise
        finally:
            self.deadline = None
            if timed:
                signal.setitimer(signal.ITIMER_REAL, 0)
            if self.interrupted:
                sys.settrace(None)
        if self.interrupted:
            raise Expired
        return result

    def interrupt(self, _signal: int, frame: FrameType | None) -> None:
        frames = frames_at_work(frame)
        if not frames or self.deadline is None or time.monotonic() < self.deadline:
            return
        if self.interrupted:
            if self.overdue_ticks <= TICKS_TO_CLEAN_UP:
                return
            sys.settrace(lambda *_: None)
            for each in frames:
                each.f_trace = raise_at_next_line
        self.interrupted = True
        raise Expired

    def watch(self) -> None:
        rewound = 0.0
        while True:
            time.sleep(TICK)
            now, deadline = time.monotonic(), self.deadline
            if now - rewound > 1:
                rewound = now
                self.rewind()
            if deadline is None or now < deadline:
                continue
            self.overdue_ticks += 1
            if self.overdue_ticks > TICKS_TO_STOP:
                self.give_up()
            signal.pthread_kill(self.main_thread, NUDGE)

    def rewind(self) -> None:
        """Sets a fuse that burns in C, for the case that this thread never runs again."""
        with self.fuse_lock:
            faulthandler.dump_traceback_later(self.patience + SECONDS_FROZEN, exit=True, file=self.hang_log)

    @contextlib.contextmanager
    def noting_hang_in(self, file: BinaryIO, seconds: float) -> Iterator[None]:
        """Covers work that may take this long, and whose hang is to be written to file."""
        self.hang_log, self.patience = file, seconds
        self.rewind()
        try:
            yield
        finally:
            self.hang_log, self.patience = self.termination_log, TIMEOUT
            self.rewind()

    def give_up(self) -> NoReturn:
        log("the code ran past its deadline and cannot be interrupted; restarting")
        faulthandler.dump_traceback(2)
        self.hang_log.write(b"functionapp: hang\n")
        os._exit(1)


def interruptible(work: Callable[[], T]) -> T:
    """Marks the stack: Expired is raised only above this frame, never in the server's code."""
    return work()


def frames_at_work(frame: FrameType | None) -> list[FrameType]:
    frames = []
    while frame:
        frames.append(frame)
        if frame.f_code is interruptible.__code__:
            return frames
        frame = frame.f_back
    return []


def raise_at_next_line(_frame: FrameType, event: str, _arg: Any) -> Any:
    if event == "line":
        raise Expired
    return raise_at_next_line


def open_termination_log() -> BinaryIO:
    path = os.environ.get("FUNCTIONAPP_TERMINATION_LOG", "/dev/termination-log")
    try:
        return open(os.open(path, os.O_WRONLY | os.O_APPEND), "wb", buffering=0)
    except OSError:
        return open(2, "wb", buffering=0, closefd=False)


def listen(address: str) -> socket.socket:
    host, _, port = address.rpartition(":")
    if not host and socket.has_dualstack_ipv6():
        return socket.create_server(("", int(port)), family=socket.AF_INET6, dualstack_ipv6=True)
    return socket.create_server((host, int(port)))


def answer_kubelet(listener: socket.socket) -> None:
    while True:
        with contextlib.suppress(OSError), listener.accept()[0] as peer:
            peer.settimeout(2)
            peer.recv(4096)
            peer.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
        time.sleep(TICK)
