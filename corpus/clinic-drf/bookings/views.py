from django.core.mail import send_mail
from rest_framework import generics, mixins, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import PermissionDenied
from rest_framework.permissions import IsAuthenticated, IsAuthenticatedOrReadOnly
from rest_framework.response import Response

from accounts.models import Role
from accounts.permissions import IsPatient, IsReception, IsReceptionOrReadOnly
from bookings.models import Appointment, Review, Treatment
from bookings.permissions import IsTreatingDoctor
from bookings.serializers import (
    AppointmentSerializer,
    CompletionSerializer,
    ReviewSerializer,
    TreatmentSerializer,
)
from clinic.errors import Conflict


class TreatmentViewSet(viewsets.ModelViewSet):
    queryset = Treatment.objects.all()
    serializer_class = TreatmentSerializer
    permission_classes = [IsReceptionOrReadOnly]


class AppointmentViewSet(mixins.CreateModelMixin, viewsets.ReadOnlyModelViewSet):
    serializer_class = AppointmentSerializer

    def get_queryset(self):
        appointments = Appointment.objects.select_related("doctor", "treatment")
        if self.request.user.role == Role.PATIENT:
            return appointments.filter(patient=self.request.user)
        return appointments

    def get_permissions(self):
        if self.action == "create":
            return [IsPatient()]
        return super().get_permissions()

    def perform_create(self, serializer):
        rivals = Appointment.objects.filter(
            doctor=serializer.validated_data["doctor"],
            starts_at=serializer.validated_data["starts_at"],
            status__in=Appointment.OPEN_STATUSES,
        )
        if rivals.exists():
            raise Conflict("The doctor is already booked at that time.")
        serializer.save(patient=self.request.user)

    @action(detail=True, methods=["post"], permission_classes=[IsReception])
    def confirm(self, request, pk=None):
        appointment = self.get_object()
        appointment.confirm()
        send_mail(
            subject="Your appointment is confirmed",
            message=f"We expect you on {appointment.starts_at:%d %B at %H:%M}.",
            from_email=None,
            recipient_list=[appointment.patient.email],
        )
        return Response(self.get_serializer(appointment).data)

    @action(detail=True, methods=["post"], permission_classes=[IsAuthenticated, IsTreatingDoctor])
    def complete(self, request, pk=None):
        appointment = self.get_object()
        completion = CompletionSerializer(data=request.data)
        completion.is_valid(raise_exception=True)
        appointment.complete(completion.validated_data["notes"])
        return Response(self.get_serializer(appointment).data)

    @action(detail=True, methods=["post"])
    def cancel(self, request, pk=None):
        appointment = self.get_object()
        appointment.cancel()
        return Response(self.get_serializer(appointment).data)


class ReviewList(generics.ListCreateAPIView):
    queryset = Review.objects.order_by("-id")
    serializer_class = ReviewSerializer
    permission_classes = [IsAuthenticatedOrReadOnly]

    def perform_create(self, serializer):
        appointment = serializer.validated_data["appointment"]
        if appointment.patient != self.request.user:
            raise PermissionDenied("Only the patient may review an appointment.")
        if appointment.status != Appointment.Status.COMPLETED:
            raise Conflict("The appointment has not taken place.")
        serializer.save()
