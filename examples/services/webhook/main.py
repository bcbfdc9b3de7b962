import hashlib
import hmac
import os

from flask import request


def main() -> tuple[str, int]:
    # The signature covers the bytes as they were sent, so check it before parsing them.
    digest = hmac.new(os.environb[b"WEBHOOK_SECRET"], request.get_data(), hashlib.sha256).hexdigest()
    if not hmac.compare_digest(f"sha256={digest}".encode(), request.headers.get("X-Hub-Signature-256", "").encode()):
        return "The signature is wrong", 401
    return f"Got {request.get_json()['action']}", 200
