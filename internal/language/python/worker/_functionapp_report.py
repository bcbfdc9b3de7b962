"""Writes the worker's reports to the guard."""

import contextvars
import json
import os
import threading
from typing import Any

# The guard's header of the call that this thread or task runs. Reports hand it back.
current_call = contextvars.ContextVar("current_call", default="")
# A long line is written in pieces, between which no other thread's may come.
writing = threading.RLock()


def shorten(value: Any) -> Any:
    """Leaves out the middle of a long text, with the mark that the guard knows."""
    return f"{value[:4000]}[...cut...]{value[-4000:]}" if isinstance(value, str) and len(value) > 8000 else value


def report(event: str, **details: Any) -> None:
    line = json.dumps({"event": event, **{name: shorten(value) for name, value in details.items()}}).encode() + b"\n"
    with writing:
        while line:
            line = line[os.write(3, line) :]


def message_of(error: BaseException) -> str:
    try:
        return str(error)
    except Exception:
        return ""  # Its own __str__ is broken.
