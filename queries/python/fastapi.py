"""FastAPI's security schemes and Starlette's `requires`."""

from fastapi.exceptions import HTTPException
from fastapi.requests import Request
from fastapi.security import make_not_authenticated_error
from specmine import header, refuse


def _require_scopes(request: Request, scopes, status_code, redirect):
    if not (request.user.is_authenticated and request.user.has_scopes(scopes)):
        if redirect:
            return refuse(303)
        raise HTTPException(status_code)


class OAuth2:
    auto_error = True

    def __init__(self, auto_error=True):
        self.auto_error = auto_error

    def __call__(self, request: Request):
        if self.auto_error and not header("Authorization"):
            raise make_not_authenticated_error()
        return header("Authorization")


class OpenIdConnect(OAuth2):
    pass


class HTTPBearer(OAuth2):
    pass


class HTTPDigest(OAuth2):
    pass


class HTTPBasic(OAuth2):
    def __call__(self, request: Request):
        if self.auto_error and not header("Authorization"):
            raise HTTPException(401, "Not authenticated")
        return header("Authorization")


class OAuth2PasswordBearer(HTTPBasic):
    def __init__(self, tokenUrl=None, auto_error=True):
        self.auto_error = auto_error


class OAuth2AuthorizationCodeBearer(HTTPBasic):
    def __init__(self, authorizationUrl=None, tokenUrl=None, auto_error=True):
        self.auto_error = auto_error


class APIKeyBase:
    auto_error = True

    def __init__(self, name, auto_error=True):
        self.name = name
        self.auto_error = auto_error

    def check_api_key(self, key):
        if self.auto_error and not key:
            raise make_not_authenticated_error()
        return key


class APIKeyHeader(APIKeyBase):
    def __call__(self, request: Request):
        return self.check_api_key(request.headers.get(self.name))


class APIKeyQuery(APIKeyBase):
    def __call__(self, request: Request):
        return self.check_api_key(request.query_params.get(self.name))


class APIKeyCookie(APIKeyBase):
    def __call__(self, request: Request):
        return self.check_api_key(request.cookies.get(self.name))
