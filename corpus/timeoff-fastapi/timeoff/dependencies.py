from typing import Annotated

from fastapi import Depends, HTTPException, status
from fastapi.security import OAuth2PasswordBearer
from sqlalchemy import select
from sqlalchemy.orm import Session

from timeoff.database import get_session
from timeoff.models import Employee, Role

bearer_token = OAuth2PasswordBearer(tokenUrl="https://sso.example.com/token")

SessionDep = Annotated[Session, Depends(get_session)]


def get_current_user(session: SessionDep, token: Annotated[str, Depends(bearer_token)]) -> Employee:
    user = session.scalar(select(Employee).where(Employee.token == token))
    if user is None:
        raise HTTPException(status.HTTP_401_UNAUTHORIZED, "Unknown token")
    return user


CurrentUser = Annotated[Employee, Depends(get_current_user)]


def require_hr(user: CurrentUser) -> None:
    if user.role != Role.HR:
        raise HTTPException(status.HTTP_403_FORBIDDEN, "Only HR may do this")
