"""What the operator tells the guard, and the log that keeps Secret values out."""

import contextlib
import functools
import json
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

PACKAGE = Path(__file__).parent
SETTINGS: dict[str, Any] = json.loads((PACKAGE / "_functionapp.json").read_bytes())
TIMEOUT: float = SETTINGS["timeoutMillis"] / 1000
LOAD_TIMEOUT: float = SETTINGS["loadTimeoutMillis"] / 1000

# Any run of this many characters of a Secret is hidden, since errors often quote just a part.
FRAGMENT = 12
# A shorter Secret than this is hidden only as a word, or "1" would wreck every message.
WORD = 4
LONGEST_TEXT = 16_000


def furnish() -> None:
    """Gives a pod from a pool the variables and files that any other is born with."""
    os.environ.update(SETTINGS.get("env", {}))
    for folder in SETTINGS.get("envDirs", []):
        for file in Path(folder).glob("*"):
            os.environb[os.fsencode(file.name)] = file.read_bytes()
    for name, target in SETTINGS.get("links", {}).items():
        if not (link := Path(name)).exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(target)


@functools.cache
def secrets() -> list[str]:
    """Every Secret value, also in the escaped forms that errors give it."""
    values = [os.environb.get(name.encode(), b"") for name in SETTINGS.get("secretEnv", [])]
    for path in Path(os.environ.get("FUNCTIONAPP_SECRETS", "/secrets")).rglob("*"):
        with contextlib.suppress(OSError):
            values.append(path.read_bytes())
    forms: set[str] = set()
    for value in map(bytes.strip, values):
        text = value.decode(errors="replace")
        forms |= {text, repr(text)[1:-1], repr(value)[2:-1], json.dumps(text)[1:-1], quote(value, safe="")}
    return [form for form in forms if form]


def redact(text: str) -> str:
    text = text[:LONGEST_TEXT]
    hidden: set[int] = set()
    for secret in secrets():
        if len(secret) < FRAGMENT:
            pattern = re.escape(secret) if len(secret) >= WORD else rf"(?<!\w){re.escape(secret)}(?!\w)"
            hidden.update(i for match in re.finditer(pattern, text) for i in range(*match.span()))
            continue
        for start in range(len(text) - FRAGMENT + 1):
            if text[start : start + FRAGMENT] in secret:
                hidden.update(range(start, start + FRAGMENT))
    return "".join(c if i not in hidden else "" if i - 1 in hidden else "[redacted]" for i, c in enumerate(text))


def log(message: str) -> None:
    # Not print: the thread that was interrupted may hold the lock of sys.stderr.
    with contextlib.suppress(OSError):
        os.write(2, f"functionapp: {redact(message).rstrip()}\n".encode(errors="replace"))
