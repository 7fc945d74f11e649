from collections.abc import Iterator
from datetime import date

import pytest
from fastapi.testclient import TestClient

from timeoff.database import SessionLocal, reset_database
from timeoff.errors import NotAllowedError
from timeoff.main import app
from timeoff.models import Employee
from timeoff.policy import annual_entitlement, working_days
from timeoff.services import LeaveService


@pytest.fixture
def client() -> Iterator[TestClient]:
    with TestClient(app) as client:
        yield client


def signed_in(employee_id: str) -> dict[str, str]:
    return {"Authorization": f"Bearer token-{employee_id}"}


def test_extra_days_are_capped() -> None:
    assert annual_entitlement(40) == 30


def test_weekends_and_holidays_are_free() -> None:
    assert working_days(date(2030, 1, 1), date(2030, 1, 7), {date(2030, 1, 1)}) == 4


def test_only_the_requester_cancels() -> None:
    reset_database()
    with SessionLocal() as session, pytest.raises(NotAllowedError):
        LeaveService(session).cancel(1, session.get_one(Employee, "staff-2"))


def test_approval_uses_up_days(client: TestClient) -> None:
    response = client.post("/v1/leave/1/approve", headers=signed_in("manager-1"))
    assert response.status_code == 200
    assert client.get("/v1/allowances/me", headers=signed_in("staff-1")).json()["days_left"] == 20


def test_days_are_kept_when_the_rota_refuses(client: TestClient) -> None:
    response = client.post("/v1/leave/4/approve", headers=signed_in("manager-1"))
    assert response.status_code == 503
    assert client.get("/v1/allowances/me", headers=signed_in("staff-2")).json()["days_left"] == 25


def test_staff_cannot_remove_a_holiday(client: TestClient) -> None:
    response = client.delete("/v1/holidays/1", headers=signed_in("staff-1"))
    assert response.status_code == 403
