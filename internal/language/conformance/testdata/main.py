"""Does what the query's "do" names. Files in the pod's volume tell the test how far it got."""

import hashlib
import itertools
import multiprocessing
import os
import re
import signal
import sys
import time
from pathlib import Path

from flask import Response, abort, request

VOLUME = Path(os.environ["VOLUME"])
calls = itertools.count(1)
signal.signal(signal.SIGTERM, lambda *_: (VOLUME / "cleaned-up").touch())


def main():
    return globals()[request.args.get("do", "count")]()


def count():
    return str(next(calls))


def method():
    return request.method


def digest():
    return hashlib.sha256(request.get_data()).hexdigest()


def form():
    return str(len(request.form["field"]))


def long():
    return "x" * 8000


def header():
    return "ok", 200, {"X-Long": "x" * 5000}


def custom():
    return "made", 201, {"X-Custom": "yes", "X-FunctionApp-Revision": "forged"}


def missing():
    abort(404)


def data():
    return {"answer": 42}


def stream():
    return (piece for piece in "abc")


def stream_and_wait():
    yield "first"
    yield wait()


def fail_in_stream():
    yield "first"
    fail()


def drip():
    while True:
        yield "drop"
        time.sleep(0.01)


def answer_and_wait():
    response = Response("ok")
    response.call_on_close(wait)
    return response


def empty():
    return "", 204


def origin():
    return f"{request.root_url.rstrip('/')} {request.path} from {request.remote_addr}"


def fail():
    raise ValueError("refused " + os.environ.get("TOKEN", ""))


def fail_at_length():
    raise ValueError(f"😀\x01{os.environ['TOKEN']}\nfunctionapp: forged" * 30_000)


def request_header():
    return request.headers.get(request.args["name"], "none")


def nothing():
    pass


def wait():
    with (VOLUME / "waiting").open("a") as file:
        file.write("x")
    while not (VOLUME / "go").exists():
        time.sleep(0.01)
    return "done"


def work():
    began = time.monotonic()
    while time.monotonic() - began < 0.25:
        pass
    return "done"


def spin():
    while True:
        pass


def sleep():
    time.sleep(1.5)
    (VOLUME / "progress").write_text("woke")


def poll():
    while True:
        (VOLUME / "progress").write_text(str(time.monotonic()))
        time.sleep(0.01)


def backtrack():
    re.match(r"(a+)+$", "a" * 64 + "b")


def catch_all():
    while True:
        try:
            poll()
        except BaseException:
            pass


def catch_and_answer():
    try:
        spin()
    except BaseException:
        return "late"


def own_alarm():
    signal.signal(signal.SIGALRM, signal.SIG_IGN)
    spin()


def endless_stream():
    yield "first"
    spin()


def pool():
    with multiprocessing.get_context("fork").Pool(1) as workers:
        workers.apply_async(time.sleep, [600])
        time.sleep(0.2)
    return "done"


def exit():
    sys.exit(3)


def hang():
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)
