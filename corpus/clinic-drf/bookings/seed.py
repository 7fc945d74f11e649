from datetime import UTC, datetime

from rest_framework.authtoken.models import Token

from accounts.models import Role, User
from bookings.models import Appointment, Treatment


def add_user(username, role):
    user = User.objects.create_user(username, f"{username}@clinic.example", role=role)
    Token.objects.create(user=user, key=f"token-{username}")
    return user


def seed():
    patient = add_user("patient-1", Role.PATIENT)
    doctor = add_user("doctor-1", Role.DOCTOR)
    add_user("patient-2", Role.PATIENT)
    add_user("doctor-2", Role.DOCTOR)
    add_user("reception-1", Role.RECEPTION)

    check_up = Treatment.objects.create(name="Check-up", minutes=30, price_cents=6000)
    Treatment.objects.create(name="Hearing test", minutes=45, price_cents=8000, is_offered=False)

    for hour in (9, 10, 11):
        starts_at = datetime(2090, 3, 6, hour, tzinfo=UTC)
        Appointment.objects.create(patient=patient, doctor=doctor, treatment=check_up, starts_at=starts_at)
