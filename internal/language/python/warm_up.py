"""Starts the stock server in a pool's pod, after the work that would otherwise keep its first caller waiting."""

import importlib
import importlib.abc
import importlib.util
import json
import os
import runpy
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType

import flask

PACKAGE = Path(os.environ.get("USERFUNCVOL", "/userfunc"), "deployarchive")
GUARD: dict[str, CodeType] = {
    name.removesuffix(".py"): compile(source, PACKAGE / name, "exec")
    for name, source in json.loads(os.environ.pop("FUNCTIONAPP_WARM_UP")).items()
}


class GuardImporter(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports the guard as if it had come with the package, which brings only its settings."""

    def find_spec(self, fullname: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if fullname not in GUARD:
            return None
        return importlib.util.spec_from_file_location(fullname, GUARD[fullname].co_filename, loader=self)

    def exec_module(self, module: ModuleType) -> None:
        exec(GUARD[module.__name__], vars(module))


def rehearse() -> None:
    """Imports what needs no settings. Flask and pathlib, too, load and compile much on their first use."""
    for needed in ("_functionapp_drain", "faulthandler", "wsgiref.types"):
        importlib.import_module(needed)
    app = flask.Flask("rehearsal")
    app.add_url_rule("/<path:path>", "echo", lambda path: str(flask.request.get_json()), methods=["POST"])
    app.test_client().post("/path", json={}).close()
    for found in (PACKAGE.glob("*.py"), PACKAGE.rglob("*")):
        list(found)


sys.meta_path.insert(0, GuardImporter())
rehearse()
sys.path[0] = os.getcwd()
runpy.run_path(os.path.abspath("server.py"), run_name="__main__")
