from datetime import timedelta

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from clinic.errors import Conflict

FREE_CANCELLATION = timedelta(hours=24)


class Treatment(models.Model):
    name = models.CharField(max_length=80, unique=True)
    minutes = models.PositiveSmallIntegerField(validators=[MinValueValidator(15), MaxValueValidator(120)])
    price_cents = models.PositiveIntegerField()
    is_offered = models.BooleanField(default=True)

    class Meta:
        ordering = ["name"]


class Appointment(models.Model):
    class Status(models.TextChoices):
        REQUESTED = "requested"
        CONFIRMED = "confirmed"
        COMPLETED = "completed"
        CANCELLED = "cancelled"

    OPEN_STATUSES = (Status.REQUESTED, Status.CONFIRMED)

    patient = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="appointments")
    doctor = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="consultations")
    treatment = models.ForeignKey(Treatment, models.PROTECT)
    starts_at = models.DateTimeField()
    status = models.CharField(max_length=16, choices=Status.choices, default=Status.REQUESTED)
    notes = models.TextField(blank=True)
    fee_cents = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["starts_at"]

    def confirm(self):
        if self.status != self.Status.REQUESTED:
            raise Conflict("Only a requested appointment can be confirmed.")
        self.status = self.Status.CONFIRMED
        self.save(update_fields=["status"])

    def complete(self, notes):
        if self.status != self.Status.CONFIRMED:
            raise Conflict("Only a confirmed appointment can be completed.")
        self.status = self.Status.COMPLETED
        self.notes = notes
        self.fee_cents = self.treatment.price_cents
        self.save()

    def cancel(self):
        if self.status not in self.OPEN_STATUSES:
            raise Conflict("The appointment is already closed.")
        if self.starts_at - timezone.now() < FREE_CANCELLATION:
            self.fee_cents = self.treatment.price_cents // 2
        self.status = self.Status.CANCELLED
        self.save()


class Review(models.Model):
    appointment = models.OneToOneField(Appointment, models.CASCADE)
    stars = models.PositiveSmallIntegerField(validators=[MinValueValidator(1), MaxValueValidator(5)])
    comment = models.CharField(max_length=500, blank=True)
