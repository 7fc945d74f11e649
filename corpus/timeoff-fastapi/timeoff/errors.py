class DomainError(Exception):
    """A request that breaks a rule of the leave policy."""


class NotFoundError(DomainError):
    pass


class NotAllowedError(DomainError):
    pass


class ConflictError(DomainError):
    pass


class RotaError(Exception):
    """The rota system did not take a change."""
