"""django-filter's view, which lists whatever the filter lets through."""

from django.views.generic import ListView


class FilterView(ListView):
    pass
