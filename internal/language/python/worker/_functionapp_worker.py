"""The worker for Python: it runs the guard's calls, one at a time, as views of a Flask application.

The names of these files keep them from hiding a module of the user's.
"""

import contextlib
import io
import logging
import os
import select
import signal
import socket
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar
from urllib.parse import unquote_to_bytes

from _functionapp_load import Expired, Loader, LoadError, report

App = Callable[[dict[str, Any], Any], Any]
T = TypeVar("T")


def make_app(on_error: Callable[[BaseException], None], max_body: int) -> Any:
    import flask

    class Request(flask.Request):
        """Flask puts a slash after the stripped path, where the route has none."""

        def __init__(self, environ: dict[str, Any]) -> None:
            super().__init__(environ)
            called = environ.get("HTTP_X_FISSION_FULL_URL", "/").partition("?")[0]
            if self.path == "/" and not called.endswith("/"):
                self.url, self.base_url = self.url.replace(self.base_url, self.base_url[:-1], 1), self.base_url[:-1]

    app = flask.Flask("__main__", root_path=os.getcwd(), static_folder=None)
    app.request_class = Request
    app.config["MAX_FORM_MEMORY_SIZE"] = max_body
    # Every path and method leads to the function, so routing has no say.
    for rule in ("/", "/<path:path>"):
        app.url_map.add(app.url_rule_class(rule, endpoint="userfunc_call"))
    # Until the function takes its place, this view answers the warm-up.
    vars(app).update(dispatch_request=dict, log_exception=lambda info: on_error(info[1]))
    return app


def read_request(stream: io.BufferedIOBase) -> dict[str, Any] | None:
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
    scheme, prefix, address, port = headers.pop("X-Functionapp-Call").split(" ")
    length = headers.pop("Content-Length", "")
    body = stream.read(int(length or 0))
    if len(body) < int(length or 0):
        return None
    path, _, query = target.partition("?")
    environ: dict[str, Any] = {"HTTP_" + name.upper().replace("-", "_"): value for name, value in headers.items()}
    return environ | {
        "REQUEST_METHOD": method,
        "SCRIPT_NAME": unquote_to_bytes(prefix).decode("latin-1"),
        "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
        "QUERY_STRING": query,
        "REQUEST_URI": prefix + target,
        "CONTENT_TYPE": headers.get("Content-Type", ""),
        "CONTENT_LENGTH": length,
        "SERVER_NAME": "localhost",
        "SERVER_PORT": "8888",
        "SERVER_PROTOCOL": protocol,
        "REMOTE_ADDR": address,
        "REMOTE_PORT": port,
        "wsgi.version": (1, 0),
        "wsgi.url_scheme": scheme,
        "wsgi.input": io.BytesIO(body),
        "wsgi.errors": sys.stderr,
        "wsgi.multithread": False,
        "wsgi.multiprocess": True,
        "wsgi.run_once": False,
    }


class Reply:
    """Writes one WSGI response. Its head waits for the first piece of the body, up to which a 500 is still possible."""

    def __init__(self, connection: socket.socket, method: str) -> None:
        self.connection, self.method = connection, method
        self.begun = False

    def start(self, status: str, headers: list[tuple[str, str]], _error: object = None) -> None:
        headers = [(name, value) for name, value in headers if name.lower() != "transfer-encoding"]
        length = next((int(value) for name, value in headers if name.lower() == "content-length"), None)
        # How much of the body is still to come, or None if it goes in chunks.
        self.left = 0 if self.method == "HEAD" or status[:3] in ("204", "304") else length
        if self.left is None:
            headers.append(("Transfer-Encoding", "chunked"))
        self.head = "\r\n".join([f"HTTP/1.1 {status}", *map(": ".join, headers), "\r\n"]).encode("latin-1", "replace")

    def send(self, app: App, environ: dict[str, Any]) -> bool:
        """Returns whether the reply is whole."""
        body = app(environ, self.start)
        try:
            for piece in filter(None, body):
                # The guard closes its half of the connection when nobody waits for the rest.
                if self.begun and select.select([self.connection], [], [], 0)[0]:
                    return False
                if self.left is None:
                    self.write(b"%x\r\n%b\r\n" % (len(piece), piece))
                else:
                    self.write(piece[: self.left])
                    self.left = max(0, self.left - len(piece))
            if self.left is None or not self.begun:
                self.write(b"0\r\n\r\n" if self.left is None else b"")
            return not self.left
        finally:
            body.close()

    def write(self, data: bytes) -> None:
        data, self.begun = data if self.begun else self.head + data, True
        self.connection.sendall(data)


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
        # Flask answers for all but a streamed body.
        from werkzeug.exceptions import InternalServerError

        loader.report_error("exception", error)
        return not reply.begun and reply.send(InternalServerError(), environ)
    return False


interruptions = 0


def interruptible(work: Callable[[], T]) -> T:
    """Marks the stack: Expired is raised only above this frame."""
    global interruptions
    interruptions = 0
    return work()


def interrupt(_signal: int, frame: FrameType | None) -> None:
    """Raises Expired, so that finally blocks run. If the code catches that and goes on, its next line raises too."""
    global interruptions
    frames = []
    while frame and frame.f_code is not interruptible.__code__:
        frames.append(frame)
        frame = frame.f_back
    if not frame:
        return
    interruptions += 1
    if interruptions > 1:
        sys.settrace(lambda *_: None)
        for each in frames:
            each.f_trace = raise_at_next_line
    raise Expired


def raise_at_next_line(_frame: FrameType, event: str, _arg: Any) -> Any:
    if event == "line":
        raise Expired
    return raise_at_next_line


def warm_up() -> None:
    """Flask loads and compiles much at its first request. An image may leave Flask to the app's own packages."""
    with contextlib.suppress(ImportError):
        head = b"GET /a HTTP/1.1\r\nHost: a\r\nX-Functionapp-Call: http  ::1 1\r\n\r\n"
        list(make_app(print, 0)(read_request(io.BytesIO(head)), lambda *_: None))


def load(loader: Loader, entrypoint: str, max_body: int) -> Any:
    loader.add_to_path()
    app = make_app(lambda error: loader.report_error("exception", error), max_body)
    # Logging and Sentry are as on plain Fission.
    logging.getLogger().setLevel(logging.DEBUG)
    handler = logging.StreamHandler(sys.stdout)
    handler.setFormatter(logging.Formatter("%(asctime)s - %(levelname)s - %(message)s"))
    logging.getLogger(app.name).addHandler(handler)
    if os.environ.get("SENTRY_DSN"):
        with contextlib.suppress(ImportError):
            __import__("sentry_sdk").init()
    with app.app_context():
        app.dispatch_request = loader.find_function(entrypoint)
    return app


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


def serve(app: App, loader: Loader, connection: socket.socket) -> None:
    connection.settimeout(None)  # The code may have set a default for its own sockets.
    with connection, connection.makefile("rb") as stream, contextlib.suppress(OSError):
        while (environ := read_request(stream)) and answer(app, loader, connection, environ):
            connection.sendall(b"END\r\n")
        connection.shutdown(socket.SHUT_RDWR)  # A fork may hold a copy.


def main() -> None:
    os.set_inheritable(3, False)
    signal.signal(signal.SIGXCPU, interrupt)
    warm_up()
    report("started")
    address, code_dir, entrypoint, _, _, max_body, _, *variables, _ = os.fsdecode(sys.stdin.buffer.read()).split("\0")
    os.environ.update(variable.partition("=")[::2] for variable in variables)
    loader = Loader(code_dir)
    try:
        app = interruptible(lambda: load(loader, entrypoint, int(max_body)))
    except LoadError as error:
        return report("failed", **error.details)
    except BaseException as error:
        return report("failed", **loader.explain(error))
    exit_at_sigterm()
    with socket.socket(socket.AF_UNIX) as listener:
        listener.settimeout(None)
        listener.bind(address)
        listener.listen()
        report("loaded")
        while True:
            serve(app, loader, listener.accept()[0])


if __name__ == "__main__":
    main()
