import json

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import path


def greet(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"greeting": f"Hello, {json.loads(request.body)['name']}"})


urlpatterns = [
    path("", lambda _: HttpResponse("Hello from Django")),
    path("healthz", lambda _: HttpResponse("ok"), name="health"),
    path("greet", greet),
    path("status", lambda _: redirect("health")),
]
