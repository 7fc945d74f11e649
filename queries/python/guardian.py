"""When django-guardian turns a request away."""

from specmine import caller, refuse


def _require_permission(permission, return_403, return_404):
    if not caller().has_perm(permission):
        return refuse(403 if return_403 else 404 if return_404 else 302)
