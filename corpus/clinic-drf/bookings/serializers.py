from django.utils import timezone
from rest_framework import serializers

from accounts.models import Role, User
from bookings.models import Appointment, Review, Treatment

SLOT_MINUTES = 15


class TreatmentSerializer(serializers.ModelSerializer):
    class Meta:
        model = Treatment
        fields = ["id", "name", "minutes", "price_cents", "is_offered"]

    def validate_minutes(self, value):
        if value % SLOT_MINUTES != 0:
            raise serializers.ValidationError("A treatment fills whole quarters of an hour.")
        return value


class AppointmentSerializer(serializers.ModelSerializer):
    doctor = serializers.SlugRelatedField(
        slug_field="username", queryset=User.objects.filter(role=Role.DOCTOR)
    )

    class Meta:
        model = Appointment
        fields = ["id", "doctor", "treatment", "starts_at", "status", "notes", "fee_cents"]
        read_only_fields = ["status", "notes", "fee_cents"]

    def validate_treatment(self, treatment):
        if not treatment.is_offered:
            raise serializers.ValidationError("The clinic no longer offers this treatment.")
        return treatment

    def validate_starts_at(self, value):
        if value <= timezone.now():
            raise serializers.ValidationError("An appointment must be in the future.")
        return value


class CompletionSerializer(serializers.Serializer):
    notes = serializers.CharField(min_length=10, max_length=2000)


class ReviewSerializer(serializers.ModelSerializer):
    class Meta:
        model = Review
        fields = ["id", "appointment", "stars", "comment"]

    def validate(self, attrs):
        if attrs["stars"] <= 2 and not attrs.get("comment"):
            raise serializers.ValidationError("Tell us what went wrong.")
        return attrs
