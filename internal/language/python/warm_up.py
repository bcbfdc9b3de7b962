"""Starts the stock server in a pool's pod, after the work that would otherwise keep its first caller waiting."""

import importlib
import json
import os
import runpy
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType

import flask

PACKAGE = os.path.join(os.environ.get("USERFUNCVOL", "/userfunc"), "deployarchive")
# By source, so that a package with another guard is compiled as usual.
COMPILED: dict[bytes, CodeType] = {
    source.encode(): compile(source, os.path.join(PACKAGE, name), "exec")
    for name, source in json.loads(os.environ.pop("FUNCTIONAPP_WARM_UP")).items()
}


class Precompiled(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | None:
        return COMPILED.get(self.get_data(self.path)) or super().get_code(fullname)


class GuardFinder:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name.startswith("_functionapp_") else None
        if spec and spec.origin:
            spec.loader = Precompiled(name, spec.origin)
        return spec


def rehearse() -> None:
    """Flask and pathlib load and compile much on their first use."""
    for needed in ("faulthandler", "signal", "wsgiref.types"):
        importlib.import_module(needed)
    app = flask.Flask("rehearsal")
    app.add_url_rule("/<path:path>", "echo", lambda path: str(flask.request.get_json()), methods=["POST"])
    app.test_client().post("/path", json={}).close()
    nowhere = Path(PACKAGE, "_functionapp_nowhere")
    for found in (nowhere.glob("*.py"), nowhere.rglob("*")):
        list(found)


rehearse()
sys.meta_path.insert(0, GuardFinder())  # type: ignore[arg-type]
sys.path[0] = os.getcwd()
runpy.run_path(os.path.abspath("server.py"), run_name="__main__")
