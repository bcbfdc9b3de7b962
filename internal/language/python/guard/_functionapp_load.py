"""Finds and imports the user's function, or says exactly why it cannot."""

import importlib
import importlib.util
import inspect
import site
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from _functionapp_settings import LOAD_TIMEOUT, PACKAGE, SETTINGS, furnish, log, redact, secrets
from _functionapp_watchdog import Expired, Watchdog

Function = Callable[[], Any]

DEFAULT_NAMES = ("main", "handler")
LONGEST_MESSAGE = 1000
TOO_SLOW = f"loading took longer than {LOAD_TIMEOUT:g}s; move slow work from the top level into the function"
DIED = "the runtime ended while it loaded the code; look for an exit at the top level, or raise resources.limits.memory"
# Tells the next process that a load was fatal: by a hang, if it is not empty.
LOADING = PACKAGE.parent / "_functionapp_loading"
# Where a build installs what requirements.txt lists.
INSTALLED = PACKAGE / "_functionapp_packages"


class LoadError(Exception):
    def __init__(self, reason: str, message: str, file: str = "", line: int = 0) -> None:
        self.report = {"reason": reason, "message": redact(message)[:LONGEST_MESSAGE], "file": file, "line": line}
        super().__init__(self.report["message"])


def load(watchdog: Watchdog) -> Function:
    """Raises nothing but LoadError."""
    try:
        furnish()
        secrets()  # Read before the user's code can change the environment.
        if LOADING.exists():
            raise LoadError("LoadTimeout", TOO_SLOW) if LOADING.stat().st_size else LoadError("LoadFailed", DIED)
        with LOADING.open("wb", buffering=0) as marker, watchdog.noting_hang_in(marker, LOAD_TIMEOUT):
            return watchdog.run(lambda: find_function(SETTINGS["entrypoint"].strip()), LOAD_TIMEOUT)
    except LoadError as error:
        log(f"cannot load the code: {error}")
        raise
    except BaseException as error:
        log("cannot load the code:\n" + "".join(traceback.format_exception(error)))
        raise explain(error) from None
    finally:
        LOADING.unlink(missing_ok=True)


def add_installed_packages() -> None:
    """They come after the standard library and before the image's, so that a pinned version holds."""
    if INSTALLED.is_dir():
        images = (index for index, folder in enumerate(sys.path) if folder.endswith("-packages"))
        sys.path.insert(next(images, len(sys.path)), str(INSTALLED))
        site.addsitedir(str(INSTALLED))  # For their .pth files.


def find_function(entrypoint: str) -> Function:
    add_installed_packages()
    path, name = locate(entrypoint)
    module, file = import_file(path), relative(str(path))
    wanted = (name,) if name else DEFAULT_NAMES
    for candidate in wanted:
        if callable(function := getattr(module, candidate, None)):
            return as_handler(function, candidate, file)
    defined = [n for n, v in vars(module).items() if inspect.isfunction(v) and v.__module__ == module.__name__]
    cure = f"set entrypoint to one of: {', '.join(defined)}" if defined else f"add def {wanted[0]}()"
    raise LoadError("EntrypointNotFound", f"{file} has no function named {' or '.join(wanted)}; {cure}", file)


def locate(entrypoint: str) -> tuple[Path, str]:
    """Returns the entrypoint's file, and the function's name if it gives one."""
    scripts = sorted(path.name for path in PACKAGE.glob("*.py") if relative(str(path)))
    if entrypoint.endswith(".py"):
        module, name = entrypoint.removesuffix(".py"), ""
    else:
        module, _, name = entrypoint.rpartition(".")
    if not module and len(scripts) == 1:
        return PACKAGE / scripts[0], name
    stem = (module or "main").replace(".", "/").strip("/")
    for path in (PACKAGE / stem / "__init__.py", PACKAGE / f"{stem}.py"):
        if path.is_file():
            return path, name
    found = ", ".join(scripts) or "no .py file"
    raise LoadError(
        "EntrypointNotFound", f"there is no {stem}.py; set entrypoint to module.function (the top folder has {found})"
    )


def import_file(path: Path) -> ModuleType:
    parts = path.relative_to(PACKAGE).with_suffix("").parts
    name = ".".join(parts).removesuffix(".__init__")
    if not is_taken(parts[0]):
        return importlib.import_module(name)
    # The package comes last on sys.path, so a server.py or code.py cannot be imported by name.
    spec = importlib.util.spec_from_file_location("_functionapp_user", path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def is_taken(name: str) -> bool:
    spec = None if "." in name or name in sys.modules else importlib.util.find_spec(name)
    return spec is None or (spec.origin is not None and not relative(spec.origin))


def as_handler(function: Callable[..., Any], name: str, file: str) -> Function:
    if inspect.isfunction(function):
        try:
            inspect.signature(function, follow_wrapped=False).bind()
        except TypeError:
            code = function.__code__
            message = f"{name}() is called without arguments; remove its parameters and read flask.request"
            where = relative(code.co_filename)
            raise LoadError("EntrypointNotFound", message, where or file, code.co_firstlineno if where else 0) from None
    if inspect.iscoroutinefunction(function):
        import asyncio  # Slow to import, and rarely needed.

        return lambda: asyncio.run(function())
    return function


def explain(error: BaseException) -> LoadError:
    if isinstance(error, SyntaxError) and (file := relative(error.filename or "")):
        text = (error.text or "").strip()
        return LoadError("SyntaxError", f"{error.msg}: {text}" if text else error.msg, file, error.lineno or 0)
    frames = [(relative(f.filename), f.lineno or 0) for f in traceback.extract_tb(error.__traceback__)]
    file, line = next((frame for frame in reversed(frames) if frame[0]), ("", 0))
    if isinstance(error, Expired):
        return LoadError("LoadTimeout", TOO_SLOW, file, line)
    if isinstance(error, SyntaxError) and "null bytes" in error.msg:
        return LoadError("SyntaxError", "a source file holds null bytes; save it as UTF-8", file, line)
    if isinstance(error, ModuleNotFoundError):
        cure = "correct the import, or add the module to requirements.txt or to the app's files"
    else:
        cure = "this happened while the module was imported, before any call"
    return LoadError("LoadFailed", f"{traceback.format_exception_only(error)[-1].strip()}; {cure}", file, line)


def relative(filename: str) -> str:
    """Names a file as the user does. It is empty for a file that is not theirs."""
    path = Path(filename)
    if not path.is_relative_to(PACKAGE) or path.name.startswith("_functionapp") or path.is_relative_to(INSTALLED):
        return ""
    return str(path.relative_to(PACKAGE))
