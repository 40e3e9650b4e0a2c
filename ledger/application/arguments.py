"""Checks the arguments that a program gives to a public method."""

import inspect
from collections.abc import Callable
from functools import wraps
from types import NoneType, UnionType
from typing import ParamSpec, TypeVar, get_args

from pydantic import ValidationError

from ledger.errors import Invalid
from ledger.text.errors import as_invalid

P = ParamSpec("P")
R = TypeVar("R")

_PLAIN_TYPES = {int: "a whole number", str: "text", NoneType: "None"}


def checking_arguments(method: Callable[P, R]) -> Callable[P, R]:
    """Makes a public method raise Invalid for a malformed value or one of the wrong type."""
    signature = inspect.signature(method)

    @wraps(method)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            parameter = signature.parameters[name]
            if parameter.kind is parameter.VAR_KEYWORD:
                _check_options(parameter, value)
            for one in value if parameter.kind is parameter.VAR_POSITIONAL else (value,):
                _check_type(parameter, one)
        try:
            return method(*args, **kwargs)
        except ValidationError as error:
            raise as_invalid(error) from None

    return checked


def _check_options(parameter: inspect.Parameter, given: dict[str, object]) -> None:
    """For `**options: Unpack[...]`."""
    known = get_args(parameter.annotation)[0].__annotations__
    for name, value in given.items():
        if name not in known:
            raise TypeError(f"got an unexpected keyword argument {name!r}")
        option = inspect.Parameter(
            name, parameter.KEYWORD_ONLY, default=None, annotation=known[name]
        )
        _check_type(option, value)


def _check_type(parameter: inspect.Parameter, value: object) -> None:
    annotation = parameter.annotation
    types = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    if not all(kind in _PLAIN_TYPES for kind in types):
        return
    left_out = value is None and parameter.default is not parameter.empty
    if not (left_out or isinstance(value, types)):
        wanted = " or ".join(_PLAIN_TYPES[kind] for kind in types)
        raise Invalid(
            f"`{parameter.name}` must be {wanted}, not {type(value).__name__}.",
            "docs/api.md describes the arguments.",
        )
