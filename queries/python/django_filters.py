"""django-filter's view, which lists whatever the filter lets through."""

from django.views.generic import ListView
from specmine import filters


class FilterView(ListView):
    pass


class DjangoFilterBackend:
    def wire_filter_queryset(self, request, queryset, view):
        filters(view.filterset_class or view)
