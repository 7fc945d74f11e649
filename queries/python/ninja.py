"""Django Ninja's session authentication."""

from django.http import HttpRequest
from ninja.errors import AuthenticationError


def _require_login(request: HttpRequest):
    if not request.user.is_authenticated:
        raise AuthenticationError()


def _require_superuser(request: HttpRequest):
    if not (request.user.is_authenticated and request.user.is_superuser):
        raise AuthenticationError()
