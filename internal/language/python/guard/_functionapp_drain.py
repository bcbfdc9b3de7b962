"""Takes SIGTERM over from the stock server, which exits with calls unanswered."""

import atexit
import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType

from _functionapp_connections import hang_up, waiting_requests

POLL = 0.05
QUIET_POLLS = 4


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
        # Exiting takes time, in which a router could still send a call. One that is refused, it sends again.
        with contextlib.suppress(OSError):
            hang_up()
        with contextlib.suppress(BaseException):
            if callable(self.users_handler):
                self.users_handler(signal.SIGTERM, None)
        with contextlib.suppress(BaseException):
            atexit._run_exitfuncs()
            sys.stdout.flush()
        os._exit(0)
