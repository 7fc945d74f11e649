"""Local stand-ins for the mail relay and the rota system."""

from datetime import date

from timeoff.errors import RotaError

FROZEN_MONTHS = {12}

outbox: list[tuple[str, str]] = []


def send_mail(employee_id: str, subject: str) -> None:
    outbox.append((f"{employee_id}@example.com", subject))


class RotaClient:
    def __init__(self) -> None:
        self.absences: list[tuple[str, date, date]] = []

    def book_absence(self, employee_id: str, first_day: date, last_day: date) -> None:
        if first_day.month in FROZEN_MONTHS:
            raise RotaError("The rota is frozen for that month")
        self.absences.append((employee_id, first_day, last_day))


rota = RotaClient()
