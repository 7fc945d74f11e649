"""When Flask-Allows turns a request away."""

from specmine import caller, refuse


# What `on_fail` returns, or else set-up code, chooses the answer.
def _require(requirement, on_fail):
    if not caller().has_permission(requirement):
        refuse(on_fail() if on_fail else None)
