"""The FunctionApp guard for Python: what Fission loads in place of the user's code.

Importing it never fails. It wraps the stock server's Flask application, and
loads the user's code once Fission has been told that all is well.
"""

import gc
import hmac
import io
import json
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import flask
from werkzeug.exceptions import InternalServerError

from _functionapp_connections import waiting_requests
from _functionapp_drain import Drain
from _functionapp_hold import HOLD, ROUTER_BUFFER, hold
from _functionapp_load import Function, LoadError, load
from _functionapp_settings import SETTINGS, TIMEOUT, log
from _functionapp_watchdog import Expired, Watchdog

HEADERS: list[tuple[str, str]] = list(SETTINGS["headers"].items())
MAX_BODY: int = SETTINGS["maxRequestBytes"]
ROUTER_HEADERS = ("HTTP_X_FISSION_", "HTTP_FORWARDED", "HTTP_X_FORWARDED_")


class Guard:
    def __init__(self, app: flask.Flask) -> None:
        self.app = app
        self.inner = app.wsgi_app
        self.function: Function | None = None
        self.failure: LoadError | None = None
        self.started = False
        self.in_flight = 0
        vars(app)["wsgi_app"] = self.serve

    def start(self) -> None:
        """Runs once the server has set up its routes and signal handlers, which would undo ours."""
        if self.started:
            return
        self.started = True
        self.watchdog = Watchdog()
        self.drain = Drain(busy=lambda: self.in_flight > 0)
        self.adapt_app()
        try:
            with self.app.app_context():
                self.function = load(self.watchdog)
        except LoadError as error:
            self.failure = error
            self.watchdog.termination_log.write(b"functionapp: load failed\n")
        self.drain.reclaim()

    def adapt_app(self) -> None:
        self.app.config["MAX_FORM_MEMORY_SIZE"] = MAX_BODY
        vars(self.app)["log_exception"] = lambda info: log_failure(info[1])
        for rule in self.app.url_map.iter_rules():
            if rule.rule.endswith("/specialize"):
                self.app.view_functions[rule.endpoint] = specialize_again
            elif rule.methods and "PUT" in rule.methods:
                rule.methods.add("PATCH")

    def serve(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self.start()
        if is_probe(environ):
            return as_json(503 if self.failure else 200, self.report(environ["REMOTE_ADDR"]))(environ, start_response)
        began = time.monotonic()
        self.in_flight += 1
        try:
            reply = self.answer(environ)
        except BaseException:
            self.in_flight -= 1
            raise
        start_response(reply.status, reply.headers)
        if HOLD and environ.get("CONTENT_LENGTH", "0") != "0" and not reply.is_short():
            hold(began, environ["REMOTE_ADDR"])
        return reply

    def answer(self, environ: WSGIEnvironment) -> "Reply":
        if self.failure:
            return Reply(refusal("notLoaded"), environ)
        if body_size(environ) > MAX_BODY:
            return Reply(refusal("tooLarge"), environ)
        try:
            return Reply(self.inner, environ)
        except Expired as error:
            log_failure(error)
            return Reply(refusal("timeout"), environ)
        except Exception as error:
            # Flask answers for all but a streamed body.
            log_failure(error)
            return Reply(InternalServerError(), environ)

    def report(self, prober: str) -> str:
        # A connection that is not yet accepted may be the prober's too.
        in_flight = max(self.in_flight, waiting_requests(but_from=(prober, "")))
        report = {"state": "loaded", "revision": SETTINGS["revision"], "inFlight": in_flight}
        if self.failure:
            report |= {"state": "failed", "error": self.failure.report}
        return json.dumps(report)


class Reply:
    """One call's answer. It is in flight until the server has written it all and closes it."""

    def __init__(self, app: Callable[..., Iterable[bytes]], environ: WSGIEnvironment) -> None:
        """Gets as far as the first piece of the body, up to which a 504 is still possible."""
        self.body = app(environ, self.record)
        self.pieces = filter(None, self.body)
        self.first = next(self.pieces, b"")

    def record(self, status: str, headers: list[tuple[str, str]]) -> None:
        self.status = status
        self.headers = [header for header in headers if not header[0].lower().startswith("x-functionapp-")] + HEADERS
        if GUARD.drain.begun:
            # The router would go on using an open connection to a pod that is about to exit.
            self.headers.append(("Connection", "close"))

    def is_short(self) -> bool:
        head = 64 + len(self.status) + sum(len(name) + len(value) + 4 for name, value in self.headers)
        whole = ("Content-Length", str(len(self.first))) in self.headers or self.status.startswith("204")
        return whole and head + len(self.first) <= ROUTER_BUFFER

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield self.first
            yield from self.pieces
        except (Exception, Expired) as error:
            log_failure(error)
            raise ConnectionAbortedError("the reply was cut short") from None

    def close(self) -> None:
        GUARD.in_flight -= 1
        if close := getattr(self.body, "close", None):
            close()


def handler() -> flask.Response:
    """The view that the stock server calls."""
    function, deadline = GUARD.function, time.monotonic() + TIMEOUT
    assert function
    response = GUARD.watchdog.run(lambda: flask.make_response(function()), TIMEOUT)
    if response.is_streamed and not response.direct_passthrough:
        if close := getattr(response.response, "close", None):
            response.call_on_close(close)
        response.response = until(deadline, iter(response.response))
    return response


def until(deadline: float, pieces: Iterator[Any]) -> Iterator[Any]:
    while (piece := GUARD.watchdog.run(lambda: next(pieces, None), deadline - time.monotonic())) is not None:
        yield piece


def specialize_again() -> str:
    """A restarted fetcher needs a yes, and a second Function in a pool a no. Nobody may replace the function."""
    if is_routed(flask.request.environ):
        flask.abort(404)
    if SETTINGS["pooled"]:
        flask.abort(409)
    return ""


def is_probe(environ: WSGIEnvironment) -> bool:
    token = environ.get("HTTP_X_FUNCTIONAPP_PROBE")
    if not token or environ["REQUEST_METHOD"] != "GET" or is_routed(environ):
        return False
    return hmac.compare_digest(token.encode(), SETTINGS["probeToken"].encode())


def is_routed(environ: WSGIEnvironment) -> bool:
    return any(key.startswith(ROUTER_HEADERS) for key in environ)


def body_size(environ: WSGIEnvironment) -> int:
    body = environ["wsgi.input"]
    if not isinstance(body, io.BytesIO):
        return int(environ.get("CONTENT_LENGTH") or 0)
    size = body.seek(0, io.SEEK_END)
    body.seek(0)
    return size


def refusal(kind: str) -> flask.Response:
    return as_json(SETTINGS["replies"][kind]["status"], SETTINGS["replies"][kind]["body"])


def as_json(status: int, body: str) -> flask.Response:
    return flask.Response(body, status, mimetype="application/json")


def log_failure(error: BaseException) -> None:
    what = f"stopped a call after its timeout of {TIMEOUT:g}s" if isinstance(error, Expired) else "the function failed"
    log(f"{what}:\n{''.join(traceback.format_exception(error))}")


def load_after(response: flask.Response) -> flask.Response:
    response.call_on_close(GUARD.start)
    return response


if flask.has_request_context():
    GUARD = Guard(flask.globals.app_ctx.app)
    flask.after_this_request(load_after)
else:
    # After a restart the server imports this module while it still builds its
    # application. The kubelet's first probe then starts the guard.
    GUARD = Guard(next(each for each in gc.get_objects() if issubclass(type(each), flask.Flask)))
