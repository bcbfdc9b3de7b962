import os

from flask import request


def main() -> str:
    name = request.args.get("name", "world")
    return f"{os.environ['GREETING']}, {name}, from {os.environ['STAGE']}\n"
