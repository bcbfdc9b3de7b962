from flask import request

from lib.words import greeting


def main():
    match request.args.get("do"):
        case "create":
            return "made", 201, {"X-Echo": request.headers["X-Custom"]}
        case "echo":
            return request.get_data()
        case "long":
            return "x" * 8000
        case "fail":
            raise ValueError("out of cheese")
        case "overrun":
            while True:
                pass
    return greeting(request.args.get("name", "world"))
