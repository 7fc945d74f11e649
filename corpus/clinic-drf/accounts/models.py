from django.contrib.auth.models import AbstractUser
from django.db import models


class Role(models.TextChoices):
    PATIENT = "patient"
    DOCTOR = "doctor"
    RECEPTION = "reception"


class User(AbstractUser):
    role = models.CharField(max_length=16, choices=Role.choices, default=Role.PATIENT)
    phone = models.CharField(max_length=20, blank=True)
