from django.core import mail
from django.utils import timezone
from rest_framework.test import APITestCase

from bookings.models import Appointment
from bookings.seed import seed


class AppointmentTests(APITestCase):
    @classmethod
    def setUpTestData(cls):
        seed()

    def sign_in(self, username):
        self.client.credentials(HTTP_AUTHORIZATION=f"Bearer token-{username}")

    def test_confirming_tells_the_patient(self):
        self.sign_in("reception-1")
        response = self.client.post("/api/appointments/1/confirm/")
        self.assertEqual(response.data["status"], "confirmed")
        self.assertEqual(mail.outbox[0].to, ["patient-1@clinic.example"])

    def test_an_unconfirmed_appointment_cannot_be_completed(self):
        self.sign_in("doctor-1")
        response = self.client.post("/api/appointments/1/complete/", {"notes": "All is well."})
        self.assertEqual(response.status_code, 409)

    def test_a_late_cancellation_costs_half(self):
        Appointment.objects.filter(pk=1).update(starts_at=timezone.now())
        self.sign_in("patient-1")
        response = self.client.post("/api/appointments/1/cancel/")
        self.assertEqual(response.data["fee_cents"], 3000)

    def test_a_patient_does_not_see_the_appointments_of_others(self):
        self.sign_in("patient-2")
        self.assertEqual(self.client.get("/api/appointments/1/").status_code, 404)
