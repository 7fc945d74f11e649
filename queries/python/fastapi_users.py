"""When the dependency that FastAPI Users makes turns a request away."""

from fastapi.exceptions import HTTPException
from specmine import caller


def _require_user(optional, active, verified, superuser):
    if optional:
        return
    if not caller().is_authenticated or active and not caller().is_active:
        raise HTTPException(401)
    if verified and not caller().is_verified or superuser and not caller().is_superuser:
        raise HTTPException(403)
