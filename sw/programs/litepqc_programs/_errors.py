"""The compiler's one error."""


class CompileError(Exception):
    """The program breaks a rule of the language, or does not fit the engine."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise CompileError(otherwise)
