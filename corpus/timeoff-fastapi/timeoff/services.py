from datetime import date

from sqlalchemy import select
from sqlalchemy.orm import Session

from timeoff import policy
from timeoff.errors import ConflictError, DomainError, NotAllowedError, NotFoundError, RotaError
from timeoff.integrations import rota, send_mail
from timeoff.models import Employee, Holiday, LeaveRequest, LeaveStatus

MAX_DAYS_AT_ONCE = 30
OPEN_STATUSES = (LeaveStatus.PENDING, LeaveStatus.APPROVED)


class LeaveService:
    def __init__(self, session: Session) -> None:
        self.session = session

    def get(self, leave_id: int) -> LeaveRequest:
        leave = self.session.get(LeaveRequest, leave_id)
        if leave is None:
            raise NotFoundError("Leave request not found")
        return leave

    def request(self, employee: Employee, first_day: date, last_day: date) -> LeaveRequest:
        holidays = set(self.session.scalars(select(Holiday.day)))
        days = policy.working_days(first_day, last_day, holidays)
        if days == 0:
            raise DomainError("No working day in that period")
        if days > MAX_DAYS_AT_ONCE:
            raise DomainError("Leave is too long")
        if self._find_overlap(employee, first_day, last_day):
            raise ConflictError("Leave overlaps another request")

        leave = LeaveRequest(employee=employee, first_day=first_day, last_day=last_day, days=days)
        self.session.add(leave)
        self.session.commit()
        if employee.manager_id is not None:
            send_mail(employee.manager_id, "A leave request awaits your decision")
        return leave

    def approve(self, leave_id: int, manager: Employee) -> LeaveRequest:
        leave = self._get_undecided(leave_id, manager)
        if leave.days > leave.employee.days_left:
            raise ConflictError("Not enough days left")

        leave.employee.days_left -= leave.days
        leave.status = LeaveStatus.APPROVED
        try:
            self.session.flush()
            rota.book_absence(leave.employee_id, leave.first_day, leave.last_day)
        except RotaError:
            self.session.rollback()
            raise
        self.session.commit()
        send_mail(leave.employee_id, "Your leave is approved")
        return leave

    def decline(self, leave_id: int, manager: Employee, reason: str) -> LeaveRequest:
        leave = self._get_undecided(leave_id, manager)
        leave.status = LeaveStatus.DECLINED
        leave.decline_reason = reason
        self.session.commit()
        send_mail(leave.employee_id, "Your leave was declined")
        return leave

    def cancel(self, leave_id: int, employee: Employee) -> LeaveRequest:
        leave = self.get(leave_id)
        if leave.employee_id != employee.id:
            raise NotAllowedError("Only the requester may cancel")
        if leave.status not in OPEN_STATUSES:
            raise ConflictError("Leave is already closed")
        if leave.status == LeaveStatus.APPROVED:
            leave.employee.days_left += leave.days
        leave.status = LeaveStatus.CANCELLED
        self.session.commit()
        return leave

    def _get_undecided(self, leave_id: int, manager: Employee) -> LeaveRequest:
        leave = self.get(leave_id)
        if leave.employee.manager_id != manager.id:
            raise NotAllowedError("Only the employee's manager may decide")
        if leave.status != LeaveStatus.PENDING:
            raise ConflictError("Leave is already decided")
        return leave

    def _find_overlap(self, employee: Employee, first_day: date, last_day: date) -> LeaveRequest | None:
        query = select(LeaveRequest).where(
            LeaveRequest.employee_id == employee.id,
            LeaveRequest.status.in_(OPEN_STATUSES),
            LeaveRequest.first_day <= last_day,
            LeaveRequest.last_day >= first_day,
        )
        return self.session.scalar(query)
