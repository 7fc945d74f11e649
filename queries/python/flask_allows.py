"""When Flask-Allows turns a request away."""

from specmine import caller, refuse


# Without `on_fail`, set-up code chooses the error.
def _require(requirement, on_fail):
    if not caller().has_permission(requirement):
        return on_fail() if on_fail else refuse(None)
