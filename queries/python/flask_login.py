"""When Flask-Login turns a request away."""

from flask import abort
from flask_login.utils import current_user, login_fresh
from specmine import refuse, setting


# A 302 if set-up code has named a page to send the caller to, and else a 401.
def _turn_away(page):
    if setting(page):
        return refuse(302)
    abort(401)


def _require_login():
    if not current_user.is_authenticated:
        return _turn_away("login_view")


def _require_fresh_login():
    if not current_user.is_authenticated:
        return _turn_away("login_view")
    if not login_fresh():
        return _turn_away("refresh_view")
