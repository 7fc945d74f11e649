from rest_framework.permissions import SAFE_METHODS, BasePermission

from accounts.models import Role


class IsPatient(BasePermission):
    def has_permission(self, request, view):
        return request.user.is_authenticated and request.user.role == Role.PATIENT


class IsReception(BasePermission):
    def has_permission(self, request, view):
        return request.user.is_authenticated and request.user.role == Role.RECEPTION


class IsReceptionOrReadOnly(BasePermission):
    def has_permission(self, request, view):
        if request.method in SAFE_METHODS:
            return True
        return request.user.is_authenticated and request.user.role == Role.RECEPTION
