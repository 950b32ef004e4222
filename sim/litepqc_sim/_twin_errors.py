"""The two ways in which the twin turns an instruction down."""

from litepqc._catalog.interface import Error


class UndefinedError(Exception):
    """The instruction breaks a condition that the engine does not check."""


class RefusedError(Exception):
    """The engine refuses the instruction with this error."""

    def __init__(self, code: Error) -> None:
        self.code = code


def require(condition: object, code: Error) -> None:
    if not condition:
        raise RefusedError(code)


def assume(condition: object, what: str) -> None:
    if not condition:
        raise UndefinedError(what)
