from datetime import date
from typing import Self

from pydantic import BaseModel, Field, model_validator

from timeoff.models import LeaveStatus


class LeaveCreate(BaseModel):
    first_day: date
    last_day: date

    @model_validator(mode="after")
    def check_order(self) -> Self:
        if self.last_day < self.first_day:
            raise ValueError("Leave ends before it starts")
        return self


class Refusal(BaseModel):
    reason: str = Field(min_length=5, max_length=200)


class LeaveOut(BaseModel):
    id: int
    employee_id: str
    first_day: date
    last_day: date
    days: int
    status: LeaveStatus


class Adjustment(BaseModel):
    days: int = Field(ge=-30, le=30)


class AllowanceOut(BaseModel):
    id: str
    days_left: int


class HolidayCreate(BaseModel):
    day: date
    name: str = Field(min_length=2, max_length=60)


class HolidayOut(HolidayCreate):
    id: int
