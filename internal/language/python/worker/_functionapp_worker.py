"""The worker for Python. It runs a function as the view of a Flask application, or serves a whole app.

The names of these files keep them from hiding a module of the user's.
"""

import contextlib
import io
import logging
import os
import signal
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from _functionapp_deadline import interrupt, interruptible
from _functionapp_load import Entry, Kind, Loader, LoadError
from _functionapp_report import report
from _functionapp_wire import listen, read_request, serve


class DefaultLevel(int):
    """Tells the worker's choice of a log level from the same choice by the code."""


def make_app(on_error: Callable[[BaseException], None], max_body: int, root: str) -> Any:
    import flask

    class Request(flask.Request):
        """Flask puts a slash after the stripped path, where the route has none."""

        def __init__(self, environ: dict[str, Any]) -> None:
            super().__init__(environ)
            called = environ.get("HTTP_X_FISSION_FULL_URL", "/").partition("?")[0]
            if self.path == "/" and not called.endswith("/"):
                self.url, self.base_url = self.url.replace(self.base_url, self.base_url[:-1], 1), self.base_url[:-1]

    app = flask.Flask("__main__", root_path=root, static_folder=None)
    app.request_class = Request
    app.config["MAX_FORM_MEMORY_SIZE"] = max_body
    # Every path and method leads to the function, so routing has no say.
    for rule in ("/", "/<path:path>"):
        app.url_map.add(app.url_rule_class(rule, endpoint="userfunc_call"))
    # Until the function takes its place, this view answers the warm-up.
    vars(app).update(dispatch_request=dict, log_exception=lambda info: on_error(info[1]))
    return app


def warm_up() -> None:
    """Flask loads and compiles much at its first request. An image may leave Flask to the app's own packages."""
    with contextlib.suppress(ImportError):
        head = b"GET /a HTTP/1.1\r\nHost: a\r\nX-Functionapp-Call: http  ::1 1\r\n\r\n"
        list(make_app(print, 0, os.getcwd())(read_request(io.BytesIO(head)), lambda *_: None))


def load(loader: Loader, entrypoint: str, max_body: int) -> Entry:
    """Returns a function inside its Flask application."""
    image_dir = os.getcwd()
    loader.enter_code()

    def flask_app() -> Any:
        return make_app(lambda error: loader.report_error("exception", error), max_body, image_dir)

    # A function's logging and Sentry are as on plain Fission.
    logging.getLogger().setLevel(DefaultLevel(logging.DEBUG))
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(logging.Formatter("%(asctime)s - %(levelname)s - %(message)s"))
    logging.getLogger("_functionapp_worker").addHandler(handler)
    if os.environ.get("SENTRY_DSN"):
        with contextlib.suppress(ImportError):
            __import__("sentry_sdk").init()
    try:
        app = flask_app()
    except ImportError:
        app = None  # Only a function needs Flask.
    with app.app_context() if app else contextlib.nullcontext():
        entry = loader.find(entrypoint)
    if entry.kind is Kind.FUNCTION:
        app = app or flask_app()
        app.dispatch_request = entry.target
        return Entry(entry.kind, app)
    loader.watch_frameworks()
    if isinstance(logging.getLogger().level, DefaultLevel):
        logging.getLogger().setLevel(logging.WARNING)
    return entry


def exit_at_sigterm() -> None:
    """The guard sends it once all calls are done. A handler that the code has installed runs first."""
    users_handler, worker = signal.getsignal(signal.SIGTERM), os.getpid()

    def terminate(number: int, frame: FrameType | None) -> None:
        if os.getpid() != worker:
            os._exit(128 + number)
        if callable(users_handler):
            users_handler(number, frame)
        sys.exit(0)

    signal.signal(signal.SIGTERM, terminate)


def main() -> None:
    os.set_inheritable(3, False)
    signal.signal(signal.SIGXCPU, interrupt)
    warm_up()
    report("started")
    order = os.fsdecode(sys.stdin.buffer.read()).split("\0")
    address, code_dir, entrypoint, millis, _, max_body, concurrency, *variables, _ = order
    os.environ.update(variable.partition("=")[::2] for variable in variables)
    loader, timeout = Loader(code_dir), int(millis) / 1000
    try:
        kind, app = interruptible(lambda: load(loader, entrypoint, int(max_body)))
    except LoadError as error:
        return report("failed", **error.details)
    except BaseException as error:
        return report("failed", **loader.explain(error))
    exit_at_sigterm()
    if kind is Kind.WSGI:
        from _functionapp_wsgi import serve_wsgi

        return serve_wsgi(app, loader, address, timeout, int(concurrency))
    if kind is not Kind.FUNCTION:
        from _functionapp_asgi import serve_asgi

        return serve_asgi(Entry(kind, app), loader, address, timeout)
    with listen(address) as listener:
        report("loaded")
        while True:
            serve(app, loader, listener.accept()[0])


if __name__ == "__main__":
    main()
