from typing import Annotated

from fastapi import APIRouter, Depends, status
from sqlalchemy import select

from timeoff.dependencies import CurrentUser, SessionDep
from timeoff.errors import NotAllowedError
from timeoff.models import LeaveRequest, Role
from timeoff.schemas import LeaveCreate, LeaveOut, Refusal
from timeoff.services import LeaveService

router = APIRouter(prefix="/leave", tags=["leave"])


def get_service(session: SessionDep) -> LeaveService:
    return LeaveService(session)


Service = Annotated[LeaveService, Depends(get_service)]


@router.get("", response_model=list[LeaveOut])
def list_leave(user: CurrentUser, session: SessionDep) -> list[LeaveRequest]:
    return list(session.scalars(select(LeaveRequest).where(LeaveRequest.employee_id == user.id)))


@router.post("", response_model=LeaveOut, status_code=status.HTTP_201_CREATED)
def request_leave(body: LeaveCreate, user: CurrentUser, service: Service) -> LeaveRequest:
    return service.request(user, body.first_day, body.last_day)


@router.get("/{leave_id}", response_model=LeaveOut)
def read_leave(leave_id: int, user: CurrentUser, service: Service) -> LeaveRequest:
    leave = service.get(leave_id)
    if user.role == Role.STAFF and leave.employee_id != user.id:
        raise NotAllowedError("Not your leave request")
    return leave


@router.post("/{leave_id}/approve", response_model=LeaveOut)
def approve_leave(leave_id: int, user: CurrentUser, service: Service) -> LeaveRequest:
    return service.approve(leave_id, user)


@router.post("/{leave_id}/decline", response_model=LeaveOut)
def decline_leave(leave_id: int, body: Refusal, user: CurrentUser, service: Service) -> LeaveRequest:
    return service.decline(leave_id, user, body.reason)


@router.post("/{leave_id}/cancel", response_model=LeaveOut)
def cancel_leave(leave_id: int, user: CurrentUser, service: Service) -> LeaveRequest:
    return service.cancel(leave_id, user)
