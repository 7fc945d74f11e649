"""When flask-jwt-extended turns a request away."""

from flask_jwt_extended.exceptions import FreshTokenRequired, NoAuthorizationError
from specmine import caller


def verify_jwt_in_request(optional=False, fresh=False):
    if not optional and not caller():
        raise NoAuthorizationError()
    if fresh and not caller().fresh:
        raise FreshTokenRequired()
