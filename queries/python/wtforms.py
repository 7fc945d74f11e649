"""Flask-WTF checks a form only when the request submits it."""

from flask import request
from wtforms.form import Form


def _is_submitted():
    return request.method in ("POST", "PUT", "PATCH", "DELETE")


def _validate_on_submit(form: Form):
    return _is_submitted() and form.validate()
