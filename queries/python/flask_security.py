"""When Flask-Security turns a request away."""

from specmine import caller, refuse


def _require_login(status):
    if not caller().is_authenticated:
        return refuse(status)


def _require_right(right):
    if not caller().has_right(right):
        return refuse(403)
