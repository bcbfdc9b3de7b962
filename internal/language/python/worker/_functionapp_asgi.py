"""Serves an ASGI app, or a function that takes FastAPI's request, with uvicorn."""

import asyncio
import inspect
import signal
import sys
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import unquote

from _functionapp_load import Entry, Kind, Loader
from _functionapp_report import current_call, report

Message = dict[str, Any]
Send = Callable[[Message], Awaitable[None]]


def as_fastapi_app(function: Callable[..., Any]) -> Any:
    """Every path and method leads to the function, as on Fission's FastAPI image."""
    from fastapi import FastAPI, Request
    from fastapi.concurrency import run_in_threadpool

    async def call(request: Request) -> Any:
        result = await run_in_threadpool(function, request) if is_plain else function(request)
        return await result if inspect.isawaitable(result) else result

    is_plain, app = not inspect.iscoroutinefunction(function), FastAPI(openapi_url=None)
    methods = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
    app.add_api_route("/{path:path}", call, methods=methods, response_model=None)
    return app


def adopt_caller(scope: Message) -> None:
    """Puts in what the guard knows of the caller, and a socket cannot."""
    call = next(header for header in scope["headers"] if header[0] == b"x-functionapp-call")
    scope["headers"].remove(call)
    current_call.set(call[1].decode())
    scheme, prefix, address, port, *_ = current_call.get().split(" ")
    scope.update(
        scheme=scheme if scope["type"] == "http" else scheme.replace("http", "ws"),
        client=(address, int(port)),
        root_path=unquote(prefix),
        path=unquote(prefix) + scope["path"],
        raw_path=prefix.encode() + scope["raw_path"],
    )


def caught_by_starlette() -> BaseException | None:
    """Returns the exception for which Starlette is sending a 500. It raises that again only after the reply."""
    _, error, trace = sys.exc_info()
    return error if trace and trace.tb_frame.f_globals.get("__name__") == "starlette.middleware.errors" else None


class Adapter:
    """Stands between uvicorn and the app."""

    def __init__(self, app: Any, loader: Loader, timeout: float) -> None:
        self.app, self.loader, self.timeout = app, loader, timeout
        self.failure: dict[str, Any] = {"message": "the app's lifespan failed at startup; the pod's log says why"}

    async def __call__(self, scope: Message, receive: Any, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.lifespan(scope, receive, send)
        else:
            adopt_caller(scope)
            await (self.call if scope["type"] == "http" else self.app)(scope, receive, send)

    async def lifespan(self, scope: Message, receive: Any, send: Send) -> None:
        try:
            await self.app(scope, receive, send)
        except Exception as error:
            self.failure = self.loader.explain(error, "in the app's lifespan")
            raise

    async def call(self, scope: Message, receive: Any, send: Send) -> None:
        """Cancels a call at its timeout. The guard's clock started earlier, so the caller has its 504 by then."""
        clock, events, whole = asyncio.get_running_loop().time, False, False
        reported: BaseException | None = None

        async def send_piece(message: Message) -> None:
            nonlocal events, whole, reported
            if message.get("status", 0) >= 500 and (reported := reported or caught_by_starlette()):
                self.loader.report_error("exception", reported)
            await send(message)
            whole = message["type"] == "http.response.body" and not message.get("more_body")
            if message["type"] == "http.response.start":
                events = any(value.lower().startswith(b"text/event-stream") for _, value in message.get("headers", ()))
            elif not deadline.expired() and not message.get("more_body"):
                deadline.reschedule(None)  # Background tasks run after the reply.
            elif not deadline.expired() and events:
                deadline.reschedule(clock() + self.timeout)

        try:
            async with asyncio.timeout(self.timeout + 0.05) as deadline:
                await self.app(scope, receive, send_piece)
        except Exception as error:
            if isinstance(error, TimeoutError) and deadline.expired():
                return self.loader.report_error("stopped", error.__cause__ or error)
            if error is not reported:
                self.loader.report_error("exception", error)
            # After a whole reply, uvicorn would close a connection on which the guard may have sent the next call.
            if not whole:
                raise


def serve_asgi(entry: Entry, loader: Loader, address: str, timeout: float) -> None:
    try:
        import uvicorn
    except ImportError:
        report("failed", message="this code needs an ASGI server; add uvicorn[standard] to its dependencies")
        return
    whole = entry.kind is Kind.ASGI
    adapter = Adapter(entry.target if whole else as_fastapi_app(entry.target), loader, timeout)

    class Server(uvicorn.Server):
        async def startup(self, sockets: Any = None) -> None:
            try:
                await super().startup(sockets)
            finally:
                if self.started:
                    report("loaded", wholeApp=whole, concurrent=True, plain=True)
                else:
                    report("failed", **adapter.failure)

    # Code that blocks the event loop cannot be stopped, and the guard then replaces this process.
    signal.signal(signal.SIGXCPU, lambda *_: None)
    # The guard has all the limits, and is the only peer.
    config = uvicorn.Config(
        adapter,
        uds=address,
        interface="asgi3",
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=75,
        h11_max_incomplete_event_size=1 << 20,
    )
    Server(config).run()
