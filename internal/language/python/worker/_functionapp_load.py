"""Finds and imports the user's function, or says exactly why it cannot."""

import importlib
import importlib.util
import inspect
import json
import os
import site
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

Function = Callable[[], Any]


def report(event: str, **details: Any) -> None:
    details = {name: value[-8000:] if isinstance(value, str) else value for name, value in details.items()}
    os.write(3, json.dumps({"event": event, **details}).encode() + b"\n")


class Expired(BaseException):
    """Stops code at its deadline. It is not an Exception, so that "except Exception" lets it pass."""


class LoadError(Exception):
    def __init__(self, message: str, file: str = "", line: int = 0) -> None:
        self.details = {"reason": "EntrypointNotFound", "message": message, "file": file, "line": line}


class Loader:
    def __init__(self, code_dir: str) -> None:
        self.root = Path(code_dir)
        self.installed = self.root / "_functionapp_packages"

    def add_to_path(self) -> None:
        """The code comes before the image's own files, and what a build installed before the image's packages."""
        sys.path += [str(self.root), os.getcwd()]
        if self.installed.is_dir():
            images = (index for index, folder in enumerate(sys.path) if folder.endswith("-packages"))
            sys.path.insert(next(images, -2), str(self.installed))
            site.addsitedir(str(self.installed))  # For their .pth files.

    def find_function(self, entrypoint: str) -> Function:
        path, name = self.locate(entrypoint)
        module, file = self.import_file(path), self.relative(str(path))
        wanted = (name,) if name else ("main", "handler")
        for candidate in wanted:
            if callable(function := getattr(module, candidate, None)):
                return self.as_handler(function, candidate, file)
        defined = [n for n, v in vars(module).items() if inspect.isfunction(v) and v.__module__ == module.__name__]
        cure = f"set entrypoint to one of: {', '.join(defined)}" if defined else f"add def {wanted[0]}()"
        raise LoadError(f"{file} has no function named {' or '.join(wanted)}; {cure}", file)

    def locate(self, entrypoint: str) -> tuple[Path, str]:
        """Returns the entrypoint's file, and the function's name if it gives one."""
        scripts = sorted(name for name in os.listdir(self.root) if name.endswith(".py") and name[0] != ".")
        module, _, name = entrypoint.rpartition(".")
        name = "" if module and name == "py" else name
        if not module and len(scripts) == 1:
            return self.root / scripts[0], name
        stem = (module or "main").replace(".", "/").strip("/")
        for path in (self.root / stem / "__init__.py", self.root / f"{stem}.py"):
            if path.is_file():
                return path, name
        found = ", ".join(scripts) or "no .py file"
        raise LoadError(f"there is no {stem}.py; set entrypoint to module.function (the top folder has {found})")

    def import_file(self, path: Path) -> ModuleType:
        parts = path.relative_to(self.root).with_suffix("").parts
        spec = None if "." in parts[0] or parts[0] in sys.modules else importlib.util.find_spec(parts[0])
        if spec and (spec.origin is None or self.relative(spec.origin)):
            return importlib.import_module(".".join(parts).removesuffix(".__init__"))
        # The code comes last on sys.path, so a json.py or code.py cannot be imported by name.
        spec = importlib.util.spec_from_file_location("_functionapp_user", path)
        assert spec and spec.loader
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def as_handler(self, function: Callable[..., Any], name: str, file: str) -> Function:
        if inspect.isfunction(function):
            try:
                inspect.signature(function, follow_wrapped=False).bind()
            except TypeError:
                message = f"{name}() is called without arguments; remove its parameters and read flask.request"
                where = self.relative(function.__code__.co_filename)
                raise LoadError(message, where or file, function.__code__.co_firstlineno if where else 0) from None
        if inspect.iscoroutinefunction(function):
            import asyncio  # Slow to import, and rarely needed.

            return lambda: asyncio.run(function())
        return function

    def explain(self, error: BaseException) -> dict[str, Any]:
        details = self.describe(error)
        if isinstance(error, SyntaxError) and (file := self.relative(error.filename or "")):
            message = ": ".join(filter(None, [error.msg, (error.text or "").strip()]))
            return details | {"reason": "SyntaxError", "message": message, "file": file, "line": error.lineno or 0}
        if isinstance(error, SyntaxError) and "null bytes" in error.msg:
            return details | {"reason": "SyntaxError", "message": "a source file holds null bytes; save it as UTF-8"}
        if isinstance(error, ModuleNotFoundError):
            cure = "correct the import, or add the module to requirements.txt or to the app's files"
        else:
            cure = "this happened while the module was imported, before any call"
        return details | {"message": f"{traceback.format_exception_only(error)[-1].strip()[:1000]}; {cure}"}

    def report_error(self, event: str, error: BaseException) -> None:
        report(event, **self.describe(error))

    def describe(self, error: BaseException) -> dict[str, Any]:
        """Gives the traceback, and the innermost place in it that is the user's."""
        places = [(self.relative(f.f_code.co_filename), line) for f, line in traceback.walk_tb(error.__traceback__)]
        file, line = next((place for place in reversed(places) if place[0]), ("", 0))
        return {"file": file, "line": line, "trace": "".join(traceback.format_exception(error))}

    def relative(self, filename: str) -> str:
        """Names a file as the user does. It is empty for a file that is not theirs."""
        path = Path(filename)
        theirs = path.is_relative_to(self.root) and not path.is_relative_to(self.installed)
        return str(path.relative_to(self.root)) if theirs else ""
