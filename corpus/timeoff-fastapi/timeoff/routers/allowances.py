from fastapi import APIRouter, Depends
from sqlalchemy import select

from timeoff.dependencies import CurrentUser, SessionDep, require_hr
from timeoff.errors import ConflictError, NotFoundError
from timeoff.models import Employee
from timeoff.policy import annual_entitlement, carry_over
from timeoff.schemas import Adjustment, AllowanceOut

router = APIRouter(prefix="/allowances", tags=["allowances"])


@router.get("/me", response_model=AllowanceOut)
def read_own_allowance(user: CurrentUser) -> Employee:
    return user


@router.patch("/{employee_id}", response_model=AllowanceOut, dependencies=[Depends(require_hr)])
def adjust_allowance(employee_id: str, body: Adjustment, session: SessionDep) -> Employee:
    employee = session.get(Employee, employee_id)
    if not employee:
        raise NotFoundError("Employee not found")
    if employee.days_left + body.days < 0:
        raise ConflictError("Allowance would become negative")
    employee.days_left += body.days
    session.commit()
    return employee


@router.post("/renewal", status_code=204, dependencies=[Depends(require_hr)])
def renew_allowances(session: SessionDep) -> None:
    for employee in session.scalars(select(Employee)):
        employee.years_of_service += 1
        employee.days_left = annual_entitlement(employee.years_of_service) + carry_over(employee.days_left)
    session.commit()
