from django.urls import include, path

from accounts.views import ProfileView
from clinic.views import health

urlpatterns = [
    path("health/", health),
    path("api/me/", ProfileView.as_view()),
    path("api/", include("bookings.urls")),
]
