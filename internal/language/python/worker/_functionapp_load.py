"""Finds and imports the user's function or app, or says exactly why it cannot."""

import contextlib
import enum
import importlib
import importlib.util
import inspect
import os
import site
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from _functionapp_report import current_call, message_of, report

APP_NAMES = ("app", "application", "create_app")
# These are tried in turn, unless the top folder has one script, or is a Django project.
DEFAULT_FILES = (
    *("main/__init__.py", "main.py", "wsgi.py", "asgi.py", "app.py", "application.py", "server.py", "run.py"),
    *("app/main.py", "app/__init__.py", "src/main.py", "src/app.py"),
)


class Kind(enum.Enum):
    FUNCTION = enum.auto()
    FASTAPI_FUNCTION = enum.auto()
    WSGI = enum.auto()
    ASGI = enum.auto()


class Entry(NamedTuple):
    kind: Kind
    target: Callable[..., Any]


class LoadError(Exception):
    def __init__(self, message: str, file: str = "", line: int = 0, reason: str = "EntrypointNotFound") -> None:
        self.details = {"reason": reason, "message": message, "file": file, "line": line}


def accepts(target: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(target, follow_wrapped=False).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:
        return arguments == 0  # It has no signature, as with some built-ins.
    return True


def app_kind(target: Any, name: str) -> Kind | None:
    """Tells a whole app by its parameters. A plain function also needs the usual names: it may be a mistake."""
    if not callable(target) or inspect.isclass(target) or inspect.ismodule(target):
        return None
    usual = [("environ",), ("env",), ("scope",)]
    if inspect.isfunction(target) and name not in APP_NAMES and target.__code__.co_varnames[:1] not in usual:
        return None
    if accepts(target, 0) and (name not in APP_NAMES or inspect.isfunction(target)):
        return None
    is_async = inspect.iscoroutinefunction(target) or inspect.iscoroutinefunction(type(target).__call__)
    if accepts(target, 2) and not is_async:
        return Kind.WSGI
    return Kind.ASGI if accepts(target, 3) else None


def belongs_to(app: Any, function: Any) -> bool:
    """Whether a function is one of an app's views, or only starts its development server."""
    views = [*getattr(app, "view_functions", {}).values()]
    if isinstance(routes := getattr(app, "routes", None), list):
        views += [getattr(route, "endpoint", None) for route in routes]
    names = set(function.__code__.co_names) if inspect.isfunction(function) else set()
    return function in views or bool(names & {"run", "serve", "make_server"} and names & {"uvicorn", *APP_NAMES})


class Loader:
    def __init__(self, code_dir: str) -> None:
        self.root = Path(code_dir)
        self.installed = self.root / "_functionapp_packages"

    def enter_code(self) -> None:
        """The code comes before the image's own files, and what a build installed before the image's packages."""
        images = next((index for index, folder in enumerate(sys.path) if folder.endswith("-packages")), len(sys.path))
        sys.path += [str(self.root), str(self.root / "src"), os.getcwd()]
        os.chdir(self.root)
        if not self.installed.is_dir():
            return
        sys.path.insert(images, str(self.installed))
        site.addsitedir(str(self.installed))  # For their .pth files.
        # The warm-up has imported the image's Flask, which must not be mixed with the app's own.
        warm = [name for name, module in sys.modules.items() if "-packages" in (getattr(module, "__file__", "") or "")]
        if any((self.installed / name).is_dir() for name in warm):
            for name in warm:
                del sys.modules[name]

    def find(self, entrypoint: str) -> Entry:
        path, name = self.locate(entrypoint)
        # This makes Flask ignore an app.run() at the top level, as its own command does.
        os.environ["FLASK_RUN_FROM_CLI"] = "true"
        module, file = self.import_file(path), self.relative(str(path))
        os.environ.pop("FLASK_RUN_FROM_CLI", None)
        app = getattr(module, "app", None) or getattr(module, "application", None)
        for candidate in (name,) if name else ("main", "handler", *APP_NAMES):
            target = getattr(module, candidate.removesuffix("()"), None)
            if not callable(target) or (not name and app_kind(app, "app") and belongs_to(app, target)):
                continue
            if candidate.endswith("()") or candidate == "create_app":
                target, candidate = target(), "app"
                if not app_kind(target, candidate):
                    raise LoadError(f"{name or 'create_app'} returns no WSGI or ASGI app; return the app from it", file)
            kind = app_kind(target, candidate)
            return Entry(kind, target) if kind else self.as_function(target, candidate, file)
        everything = vars(module).items()
        offered = [n for n, v in everything if not inspect.isroutine(v) and hasattr(type(v), "route") and callable(v)]
        offered = offered or [n for n, v in everything if inspect.isfunction(v) and v.__module__ == module.__name__]
        cure = f"set entrypoint to one of: {', '.join(offered)}" if offered else f"add def {name or 'main'}()"
        raise LoadError(
            f"{file} has no function or app named {name or 'main, handler, app or application'}; {cure}", file
        )

    def locate(self, entrypoint: str) -> tuple[Path, str]:
        """Returns the entrypoint's file, and the name in it if it gives one."""
        scripts = sorted(name for name in os.listdir(self.root) if name.endswith(".py") and name[0] != ".")
        module, _, name = entrypoint.rpartition(":" if ":" in entrypoint else ".")
        name, module = (
            "" if module and name == "py" else name,
            module.removesuffix(".py") if ":" in entrypoint else module,
        )
        stem = (module or "main").replace(".", "/").strip("/")
        files = [f"{folder}{stem}{end}" for folder in ("", "src/") for end in ("/__init__.py", ".py")]
        if not module:
            projects = (
                sorted(self.root.glob("*/wsgi.py")) if "manage.py" in scripts and "main.py" not in scripts else []
            )
            files = [*map(str, projects), *(scripts if len(scripts) == 1 else DEFAULT_FILES)]
            files += [str(each) for end in ("main", "app") for each in sorted(self.root.glob(f"src/*/{end}.py"))]
        for file in files:
            if (self.root / file).is_file():
                return self.root / file, name
        found = ", ".join(scripts) or "no .py file"
        raise LoadError(
            f"there is no {stem}.py; set entrypoint to module.function or module:app (the top folder has {found})"
        )

    def import_file(self, path: Path) -> ModuleType:
        parts = path.relative_to(self.root).with_suffix("").parts
        if parts[0] == "src" and len(parts) > 2 and not (self.root / "src/__init__.py").exists():
            parts = parts[1:]  # The package's own modules import it by that name.
        spec = None if "." in parts[0] or parts[0] in sys.modules else importlib.util.find_spec(parts[0])
        if spec and (spec.origin is None or self.relative(spec.origin)):
            return importlib.import_module(".".join(parts).removesuffix(".__init__"))
        # The code comes last on sys.path, so a json.py or code.py cannot be imported by name.
        spec = importlib.util.spec_from_file_location("_functionapp_user", path)
        assert spec and spec.loader
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        return module

    def as_function(self, function: Callable[..., Any], name: str, file: str) -> Entry:
        is_async = inspect.iscoroutinefunction(function)
        if type(function).__module__.split(".")[0] in ("aiohttp", "tornado"):
            raise LoadError(f"{name} is neither a WSGI nor an ASGI app; start its own server with server.command", file)
        if accepts(function, 0):
            if is_async:
                import asyncio  # Slow to import, and rarely needed.

                return Entry(Kind.FUNCTION, lambda: asyncio.run(function()))
            return Entry(Kind.FUNCTION, function)
        reason = "EntrypointNotFound"
        message = f"{name}() is called without arguments; remove its parameters and read flask.request"
        if accepts(function, 1) and (is_async or "starlette" in sys.modules):
            if importlib.util.find_spec("fastapi"):
                return Entry(Kind.FASTAPI_FUNCTION, function)
            reason = "LoadFailed"
            message = f"{name}(request) needs FastAPI; add fastapi and uvicorn to the dependencies"
        code = getattr(function, "__code__", None)
        where = self.relative(code.co_filename) if code else ""
        raise LoadError(message, where or file, code.co_firstlineno if code and where else 0, reason)

    def explain(self, error: BaseException, when: str = "while the module was imported") -> dict[str, Any]:
        details = self.describe(error)
        if isinstance(error, SyntaxError) and (file := self.relative(error.filename or "")):
            message = ": ".join(filter(None, [error.msg, (error.text or "").strip()]))
            return details | {"reason": "SyntaxError", "message": message, "file": file, "line": error.lineno or 0}
        if isinstance(error, SyntaxError) and "null bytes" in error.msg:
            return details | {"reason": "SyntaxError", "message": "a source file holds null bytes; save it as UTF-8"}
        if isinstance(error, ModuleNotFoundError):
            cure = "correct the import, or add the module to requirements.txt or to the app's files"
        else:
            cure = f"this happened {when}, before any call"
        return details | {"message": f"{traceback.format_exception_only(error)[-1].strip()[:1000]}; {cure}"}

    def report_error(self, event: str, error: BaseException) -> None:
        kind = type(error).__name__
        report(event, type=kind, message=message_of(error), call=current_call.get(), **self.describe(error))

    def watch_frameworks(self) -> None:
        """Flask and Django answer for an uncaught exception themselves, and tell of it only by a signal."""

        def on_exception(*_: object, exception: BaseException | None = None, **__: object) -> None:
            if error := exception or sys.exc_info()[1]:
                self.report_error("exception", error)

        for name in ("flask.signals", "django.core.signals"):
            if signal := getattr(sys.modules.get(name), "got_request_exception", None):
                with contextlib.suppress(RuntimeError):  # Before 2.3, Flask may lack the library for signals.
                    signal.connect(on_exception, weak=False)

    def describe(self, error: BaseException) -> dict[str, Any]:
        """Gives the traceback, and the innermost place in it that is the user's."""
        places = [(self.relative(f.f_code.co_filename), line) for f, line in traceback.walk_tb(error.__traceback__)]
        file, line = next((place for place in reversed(places) if place[0]), ("", 0))
        return {"file": file, "line": line, "trace": "".join(traceback.format_exception(error))}

    def relative(self, filename: str) -> str:
        """Names a file as the user does. It is empty for a file that is not theirs."""
        name = filename.removeprefix(f"{self.root}/")
        installed = name.startswith(f"{self.installed.name}/") or "site-packages/" in name
        return "" if name == filename or installed else name
