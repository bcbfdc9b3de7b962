"""Prints, for each file named on standard input, the line of its syntax error, or 0. It runs none of them."""

import sys
import warnings
from pathlib import Path

warnings.simplefilter("ignore")
for name in sys.stdin.read().splitlines():
    try:
        compile(Path(name).read_bytes(), name, "exec", dont_inherit=True)
        print(0)
    except SyntaxError as error:
        print(error.lineno or -1)
    except (ValueError, MemoryError, RecursionError):
        print(-1)
