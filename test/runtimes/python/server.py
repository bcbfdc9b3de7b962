"""Stands in for Fission's Python runtime image, quirks included.

Like the stock server it answers on one thread, appends the package to the end
of sys.path, refuses PATCH, loads its code again after a crash, and on SIGTERM
forgets that code and exits without draining.
"""

import importlib
import json
import logging
import os
import runpy
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

import flask

import eventloop

STATE = Path(os.environ.get("USERFUNCVOL", "/userfunc"), "state.json")
METHODS = ["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"]

app = flask.Flask(__name__)
function: Callable[[], Any] | None = None


def load(order: dict[str, str]) -> None:
    """Imports the function named by a specialize request. Of a single file, the module's name is ignored."""
    global function
    module, _, name = order["functionName"].rpartition(".")
    if Path(order["filepath"]).is_file():
        function = runpy.run_path(order["filepath"], run_name="mod")[name or "main"]
        return
    sys.path.append(order["filepath"])
    function = getattr(importlib.import_module(module or "main"), name or "main")


@app.post("/v2/specialize")
def specialize() -> str:
    order = flask.request.get_json()
    load(order)
    STATE.write_text(json.dumps(order))
    return ""


@app.get("/healthz")
def healthz() -> str:
    return ""


@app.route("/", methods=METHODS)
@app.route("/<path:path>", methods=METHODS)
def call(path: str = "") -> Any:
    if function is None:
        flask.abort(500)
    return function()


def terminate(_signal: int, _frame: FrameType | None) -> None:
    STATE.unlink(missing_ok=True)
    sys.exit(1)


def main() -> None:
    logging.getLogger().setLevel(logging.DEBUG)
    app.logger.addHandler(logging.StreamHandler(sys.stdout))
    # In this order, as in the stock server: code that is loaded again after a
    # crash has its signal handlers overwritten.
    if STATE.exists():
        load(json.loads(STATE.read_text()))
    signal.signal(signal.SIGINT, terminate)
    signal.signal(signal.SIGTERM, terminate)
    # RUNTIME_HOST is the stand-in's own, so that tests can stay on loopback.
    eventloop.run(app, os.environ.get("RUNTIME_HOST", "0.0.0.0"), int(os.environ.get("RUNTIME_PORT", "8888")))


main()
