from flask import Flask, redirect, request, url_for
from flask.typing import ResponseReturnValue

app = Flask(__name__)


@app.get("/")
def index() -> str:
    return "Hello from Flask"


@app.get("/healthz")
def health() -> str:
    return "ok"


@app.post("/greet")
def greet() -> dict[str, str]:
    return {"greeting": f"Hello, {request.get_json()['name']}"}


@app.get("/status")
def status() -> ResponseReturnValue:
    return redirect(url_for("health"))
