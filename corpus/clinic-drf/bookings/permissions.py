from rest_framework.permissions import BasePermission


class IsTreatingDoctor(BasePermission):
    message = "Only the doctor of this appointment may do that."

    def has_object_permission(self, request, view, obj):
        return obj.doctor == request.user
