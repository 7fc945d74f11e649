from fastapi import APIRouter, Depends, HTTPException
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from timeoff.dependencies import SessionDep, get_current_user, require_hr
from timeoff.errors import ConflictError
from timeoff.models import Holiday
from timeoff.schemas import HolidayCreate, HolidayOut

router = APIRouter(prefix="/holidays", tags=["holidays"], dependencies=[Depends(get_current_user)])


@router.get("", response_model=list[HolidayOut])
def list_holidays(session: SessionDep) -> list[Holiday]:
    return list(session.scalars(select(Holiday).order_by(Holiday.day)))


@router.post("", response_model=HolidayOut, status_code=201, dependencies=[Depends(require_hr)])
def add_holiday(body: HolidayCreate, session: SessionDep) -> Holiday:
    holiday = Holiday(day=body.day, name=body.name)
    session.add(holiday)
    try:
        session.commit()
    except IntegrityError as error:
        raise ConflictError("That day is already a holiday") from error
    return holiday


@router.delete("/{holiday_id}", status_code=204, dependencies=[Depends(require_hr)])
def remove_holiday(holiday_id: int, session: SessionDep) -> None:
    holiday = session.get(Holiday, holiday_id)
    if holiday is None:
        raise HTTPException(status_code=404, detail="Holiday not found")
    session.delete(holiday)
    session.commit()
