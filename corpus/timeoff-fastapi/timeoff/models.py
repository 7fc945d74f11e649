import enum
from datetime import date

from sqlalchemy import CheckConstraint, ForeignKey, String
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship


class Base(DeclarativeBase):
    pass


class Role(enum.StrEnum):
    STAFF = "staff"
    MANAGER = "manager"
    HR = "hr"


class LeaveStatus(enum.StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    DECLINED = "declined"
    CANCELLED = "cancelled"


class Employee(Base):
    __tablename__ = "employees"
    __table_args__ = (CheckConstraint("days_left >= 0", name="days_left_not_negative"),)

    id: Mapped[str] = mapped_column(primary_key=True)
    token: Mapped[str] = mapped_column(unique=True)
    role: Mapped[Role]
    manager_id: Mapped[str | None] = mapped_column(ForeignKey("employees.id"))
    years_of_service: Mapped[int] = mapped_column(default=0)
    days_left: Mapped[int] = mapped_column(default=25)


class LeaveRequest(Base):
    __tablename__ = "leave_requests"
    __table_args__ = (CheckConstraint("days > 0", name="days_positive"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    employee_id: Mapped[str] = mapped_column(ForeignKey("employees.id"))
    first_day: Mapped[date]
    last_day: Mapped[date]
    days: Mapped[int]
    status: Mapped[LeaveStatus] = mapped_column(default=LeaveStatus.PENDING)
    decline_reason: Mapped[str | None] = mapped_column(String(200))

    employee: Mapped[Employee] = relationship()


class Holiday(Base):
    __tablename__ = "holidays"

    id: Mapped[int] = mapped_column(primary_key=True)
    day: Mapped[date] = mapped_column(unique=True)
    name: Mapped[str] = mapped_column(String(60))
