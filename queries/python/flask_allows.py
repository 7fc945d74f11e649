"""When Flask-Allows turns a request away."""

from specmine import caller, refuse


# What `on_fail` returns, or else set-up code, chooses the answer.
def _require(requirement, on_fail):
    if not caller().has_permission(requirement):
        if on_fail:
            on_fail()
        refuse(None)
