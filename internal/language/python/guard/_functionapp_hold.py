"""Keeps a long reply from overtaking the router's thread that sent the request."""

import os
import time
from pathlib import Path

from _functionapp_connections import least_wait
from _functionapp_settings import SETTINGS

HOLD: float = SETTINGS["replyHoldMillis"] / 1000
LONGEST_HOLD = 10 * HOLD
# The router reads this much in one go. What it has read, it cannot lose.
ROUTER_BUFFER = 4096
CPUS = os.cpu_count() or 1


def hold(began: float, peer: str) -> None:
    if time.monotonic() - began >= LONGEST_HOLD:
        return
    # Time in the queue counts, so the calls of a queue share one hold.
    arrived = min(began, time.monotonic() - least_wait(peer))
    time.sleep(max(0, arrived + HOLD - time.monotonic()))
    while time.monotonic() - arrived < LONGEST_HOLD and threads_wait_for_cpu():
        time.sleep(HOLD)


def threads_wait_for_cpu() -> bool:
    """If so, the router's may be one of them."""
    try:
        return int(Path("/proc/loadavg").read_bytes().split()[3].split(b"/")[0]) > CPUS
    except OSError:
        return False
