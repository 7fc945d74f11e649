"""What rate limiters have in common."""

from specmine import caller, refuse


def _limit(status):
    if caller().is_rate_limited:
        return refuse(status)
