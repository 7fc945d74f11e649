from datetime import date, timedelta

BASE_DAYS = 25
YEARS_PER_EXTRA_DAY = 2
MAX_EXTRA_DAYS = 5
MAX_CARRY_OVER_DAYS = 5
SATURDAY = 5


def annual_entitlement(years_of_service: int) -> int:
    return BASE_DAYS + min(years_of_service // YEARS_PER_EXTRA_DAY, MAX_EXTRA_DAYS)


def carry_over(days_left: int) -> int:
    return min(days_left, MAX_CARRY_OVER_DAYS)


def working_days(first_day: date, last_day: date, holidays: set[date]) -> int:
    days = (first_day + timedelta(offset) for offset in range((last_day - first_day).days + 1))
    return sum(1 for day in days if day.weekday() < SATURDAY and day not in holidays)
