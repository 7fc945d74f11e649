from collections.abc import Iterator
from datetime import date
from tempfile import TemporaryDirectory

from sqlalchemy import create_engine
from sqlalchemy.orm import Session, sessionmaker

from timeoff.models import Base, Employee, Holiday, LeaveRequest, Role

_folder = TemporaryDirectory()
engine = create_engine(f"sqlite:///{_folder.name}/timeoff.db")
SessionLocal = sessionmaker(engine, expire_on_commit=False)

EMPLOYEES = [
    ("hr-1", Role.HR, None),
    ("manager-1", Role.MANAGER, "hr-1"),
    ("manager-2", Role.MANAGER, "hr-1"),
    ("staff-1", Role.STAFF, "manager-1"),
    ("staff-2", Role.STAFF, "manager-1"),
]
REQUESTS = [
    ("staff-1", date(2030, 3, 4), date(2030, 3, 8), 5),
    ("staff-1", date(2030, 4, 1), date(2030, 4, 2), 2),
    ("staff-2", date(2030, 7, 1), date(2030, 8, 9), 30),
    ("staff-2", date(2030, 12, 23), date(2030, 12, 24), 2),
]


def get_session() -> Iterator[Session]:
    with SessionLocal() as session:
        yield session


def reset_database() -> None:
    Base.metadata.drop_all(engine)
    Base.metadata.create_all(engine)
    with SessionLocal.begin() as session:
        for name, role, manager_id in EMPLOYEES:
            session.add(Employee(id=name, token=f"token-{name}", role=role, manager_id=manager_id))
        for name, first_day, last_day, days in REQUESTS:
            session.add(LeaveRequest(employee_id=name, first_day=first_day, last_day=last_day, days=days))
        session.add(Holiday(day=date(2030, 1, 1), name="New Year"))
