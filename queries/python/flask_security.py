"""When Flask-Security turns a request away."""

from specmine import caller, refuse


def _require_login(status):
    if not caller().is_authenticated:
        return refuse(status)


def _require_role(*roles):
    if not caller().has_role(*roles):
        return refuse(403)


def _require_permission(*permissions):
    if not caller().has_permission(*permissions):
        return refuse(403)
