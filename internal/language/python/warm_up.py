"""Starts the stock server in a pool's pod, with the guard compiled before Fission brings it."""

import importlib
import json
import os
import runpy
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType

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


for needed in ("faulthandler", "wsgiref.types"):
    importlib.import_module(needed)
sys.meta_path.insert(0, GuardFinder())  # type: ignore[arg-type]
sys.path[0] = os.getcwd()
runpy.run_path(os.path.abspath("server.py"), run_name="__main__")
