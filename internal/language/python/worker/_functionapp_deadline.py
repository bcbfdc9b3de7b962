"""Stops code on the main thread when the guard asks."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeVar

T = TypeVar("T")


class Expired(BaseException):
    """Stops code at its deadline. It is not an Exception, so that "except Exception" lets it pass."""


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
