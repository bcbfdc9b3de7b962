"""Prints the dependencies in pyproject.toml as a requirements file. The project itself is not installed."""

import re
import sys
import tomllib
from pathlib import Path
from typing import Any


def from_poetry(name: str, wanted: Any) -> str:
    """Poetry 1 has its own notation, in which ^1.2 allows any later 1.x."""
    details = wanted if isinstance(wanted, dict) else {"version": wanted}
    if not isinstance(version := details.get("version"), str):
        sys.exit(
            f"ERROR: {name} in pyproject.toml has no plain version; list it under [project] or in requirements.txt"
        )
    numbers = [int(number) for number in re.findall(r"\d+", version)[:3]]
    if version.startswith("^") or re.match(r"~\s*\d", version):
        fixed = next((i for i, number in enumerate(numbers) if number), len(numbers) - 1)
        fixed = fixed if version[0] == "^" else min(1, len(numbers) - 1)
        version = f">={version[1:]},<{'.'.join(map(str, [*numbers[:fixed], numbers[fixed] + 1]))}"
    elif version[:1].isdigit():
        version = "==" + version
    extras = f"[{','.join(details['extras'])}]" if details.get("extras") else ""
    markers = f"; {details['markers']}" if "markers" in details else ""
    return "" if details.get("optional") else name + extras + ("" if version == "*" else version) + markers


try:
    settings = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8-sig"))
except ValueError as error:
    sys.exit(f"ERROR: pyproject.toml is not valid: {error}")
poetry = settings.get("tool", {}).get("poetry", {}).get("dependencies", {})
standard = settings.get("project", {}).get("dependencies")
print(*standard or [from_poetry(name, wanted) for name, wanted in poetry.items() if name != "python"], sep="\n")
