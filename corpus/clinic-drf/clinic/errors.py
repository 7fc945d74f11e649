from django.db.models import ProtectedError
from rest_framework import status
from rest_framework.exceptions import APIException
from rest_framework.response import Response
from rest_framework.views import exception_handler


class Conflict(APIException):
    status_code = status.HTTP_409_CONFLICT
    default_detail = "The request conflicts with the current state."
    default_code = "conflict"


def handle_exception(exc, context):
    if isinstance(exc, ProtectedError):
        return Response({"detail": "Other records refer to this one."}, status=status.HTTP_409_CONFLICT)
    return exception_handler(exc, context)
