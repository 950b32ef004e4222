"""The compiler's one error."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from types import UnionType
from typing import ParamSpec, TypeVar, get_args

_Parameters = ParamSpec("_Parameters")
_Returned = TypeVar("_Returned")


class CompileError(Exception):
    """The program breaks a rule of the language, or does not fit the engine."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise CompileError(otherwise)


def typed(function: Callable[_Parameters, _Returned]) -> Callable[_Parameters, _Returned]:
    """Hold arguments against their annotations, since a program may never meet a type checker."""
    declared, title = signature(function), function.__qualname__.removesuffix(".__call__")

    @wraps(function)
    def checked(*args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Returned:
        for name, value in declared.bind(*args, **kwargs).arguments.items():
            kind = function.__annotations__.get(name)
            if isinstance(kind, type | UnionType) and not isinstance(value, kind):
                kinds = [kind] if isinstance(kind, type) else get_args(kind)
                wanted = " or ".join(k.__name__ for k in kinds)
                given = "constant bytes" if isinstance(value, bytes) else type(value).__name__
                raise CompileError(f"{title}() needs {wanted}, not {given}")
        return function(*args, **kwargs)

    return checked
