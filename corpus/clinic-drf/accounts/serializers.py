from rest_framework import serializers

from accounts.models import User


class ProfileSerializer(serializers.ModelSerializer):
    class Meta:
        model = User
        fields = ["username", "role", "email", "phone"]
        read_only_fields = ["username", "role"]

    def validate_phone(self, value):
        if value and not value.startswith("+"):
            raise serializers.ValidationError("Give the number with its country code.")
        return value
