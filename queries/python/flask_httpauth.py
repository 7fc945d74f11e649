"""When Flask-HTTPAuth turns a request away."""

from specmine import caller, refuse


def _require_login(optional, role):
    if optional:
        return None
    if not caller().is_authenticated:
        return refuse(401)
    if role and not caller().has_role(role):
        return refuse(403)
