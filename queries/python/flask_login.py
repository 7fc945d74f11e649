"""When Flask-Login turns a request away."""

from flask_login import current_user, login_fresh
from specmine import refuse


# The status is 302 with a `login_view` and 401 without, and set-up code decides which.
def _require_login():
    if not current_user.is_authenticated:
        return refuse(None)


def _require_fresh_login():
    if not (current_user.is_authenticated and login_fresh()):
        return refuse(None)
