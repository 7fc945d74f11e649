from django.urls import path
from rest_framework.routers import SimpleRouter

from bookings import views

router = SimpleRouter()
router.register("treatments", views.TreatmentViewSet)
router.register("appointments", views.AppointmentViewSet, basename="appointment")

urlpatterns = [path("reviews/", views.ReviewList.as_view())]
urlpatterns += router.urls
