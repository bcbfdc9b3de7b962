"""Serves a whole WSGI app on threads: with gunicorn if the app's packages have it, or else with the worker's loop."""

import ctypes
import errno
import importlib.util
import os
import select
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from _functionapp_deadline import Expired
from _functionapp_load import Loader
from _functionapp_report import report
from _functionapp_wire import App, adopt_caller, listen, serve

DEFAULT_THREADS = 8
T = TypeVar("T")

# When each thread that is in the app's code has to be done.
running: dict[int, float] = {}
lock = threading.RLock()


def raise_in(thread: int, error: type[BaseException] | None) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(error) if error else None)


def stop_overdue(*_: object) -> None:
    """The guard's clock started a moment before a call's own."""
    with lock:
        for thread, due in running.items():
            if due < time.monotonic() + 0.05:
                raise_in(thread, Expired)


class Call:
    """The body of a reply, which keeps the app's code under its deadline while it makes each piece."""

    def __init__(self, app: App, environ: dict[str, Any], start: Any, timeout: float) -> None:
        self.timeout, self.due, self.events = timeout, time.monotonic() + timeout, False

        def start_response(status: str, headers: list[tuple[str, str]], *error: object) -> Any:
            self.events = any(value.lower().startswith("text/event-stream") for _, value in headers)
            return start(status, headers, *error)

        self.body = self.run(lambda: app(environ, start_response))

    def run(self, work: Callable[[], T]) -> T:
        thread = threading.get_ident()
        try:
            with lock:
                running[thread] = self.due
            return work()
        finally:
            with lock:
                running.pop(thread, None)
                raise_in(thread, None)  # One that is still on its way must not hit the server.

    def __iter__(self) -> Iterator[bytes]:
        pieces = iter(self.body)
        while (piece := self.run(lambda: next(pieces, None))) is not None:
            if self.events:
                self.due = time.monotonic() + self.timeout
            yield piece

    def close(self) -> None:
        if hasattr(self.body, "close"):
            self.body.close()


def serve_wsgi(app: App, loader: Loader, address: str, timeout: float, concurrency: int) -> None:
    signal.signal(signal.SIGXCPU, stop_overdue)
    threads = concurrency or DEFAULT_THREADS

    def limited(environ: dict[str, Any], start: Any) -> Call:
        return Call(app, environ, start, timeout)

    if importlib.util.find_spec("gunicorn"):
        return serve_with_gunicorn(limited, loader, address, threads)
    with listen(address) as listener:
        report("loaded", wholeApp=True, concurrent=True, threads=threads)
        while True:
            threading.Thread(target=serve, args=(limited, loader, listener.accept()[0], True), daemon=True).start()


def serve_with_gunicorn(app: App, loader: Loader, address: str, threads: int) -> None:
    """Runs one of gunicorn's workers in this process. Its arbiter would fork, and so lose the app's own threads."""
    from gunicorn import config, glogging, sock  # type: ignore[import-untyped]
    from gunicorn.workers.gthread import ThreadWorker  # type: ignore[import-untyped]

    def adapted(environ: dict[str, Any], start: Any) -> Iterator[bytes]:
        body = None
        try:
            body = app(adopt_caller(environ), start)
            yield from iter(body)
        except Expired as error:
            loader.report_error("stopped", error)
            raise BrokenPipeError(errno.EPIPE, "") from None  # gunicorn then closes the connection without a word.
        except Exception as error:
            loader.report_error("exception", error)
            raise
        finally:
            if body:
                body.close()

    class Worker(ThreadWorker):  # type: ignore[misc]
        def init_signals(self) -> None:
            """The guard's signals have their handlers already."""

        def handle(self, connection: Any) -> Any:
            """Keeps a busy connection on its thread. Handing it to the main thread and back takes a fifth of a call."""
            next_call = select.poll()
            next_call.register(connection.sock, select.POLLIN)
            while (outcome := super().handle(connection)) is True and self.nr_conns <= threads and next_call.poll(20):
                pass
            return outcome

        def load_wsgi(self) -> None:
            self.wsgi = adapted
            report("loaded", wholeApp=True, concurrent=True, threads=threads, plain=True)

    settings = config.Config()
    # The guard has all the limits, and is the only peer. No header of a caller's may pass for a proxy's.
    for name, value in {
        "bind": [f"unix:{address}"],
        "threads": threads,
        "worker_connections": threads + 100,
        "keepalive": 75,
        "limit_request_line": 0,
        "limit_request_fields": 32768,
        "limit_request_field_size": 0,
        "secure_scheme_headers": {},
        "forwarder_headers": "",
    }.items():
        if name in settings.settings:
            settings.set(name, value)
    log = glogging.Logger(settings)
    Worker(0, os.getppid(), sock.create_sockets(settings, log), None, 0, settings, log).init_process()
