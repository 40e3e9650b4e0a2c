"""Turns a malformed value or argument into an Invalid that a Storyteller can read."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from types import NoneType, UnionType
from typing import ParamSpec, TypeVar, get_args

from pydantic import ValidationError

from ledger.errors import Invalid

P = ParamSpec("P")
R = TypeVar("R")

_PLAIN_TYPES = {int: "a whole number", str: "text", NoneType: "None"}
_FIELDS = {"about": "the purpose of a roll", "every": "the time between doses, in seconds,"}


def as_invalid(error: ValidationError) -> Invalid:
    """Names the first fault. Its pydantic type, such as `one-medic`, is the error's code."""
    fault = error.errors()[0]
    names = [part for part in fault["loc"] if isinstance(part, str) and part not in ("int", "str")]
    field = _FIELDS.get(names[-1], names[-1].replace("_", " ")) if names else ""
    words = re.sub(r"^(Input|String|Value|Tuple) should", "must", fault["msg"])
    words = words.removeprefix("Value error, ")
    words = words.replace("greater than or equal to", "at least")
    words = words.replace("less than or equal to", "at most")
    if isinstance(fault["input"], int) and fault["input"].bit_length() <= 64:
        words += f", not {fault['input']}"
    cause = f"{field} {words}".strip()
    return Invalid(f"{cause[0].upper()}{cause[1:]}.", "Correct that, and try again.", fault["type"])


def checking_arguments(method: Callable[P, R]) -> Callable[P, R]:
    """Makes a public method raise Invalid for a malformed value or one of the wrong type."""
    signature = inspect.signature(method)

    @wraps(method)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            parameter = signature.parameters[name]
            for one in value if parameter.kind is parameter.VAR_POSITIONAL else (value,):
                _check_type(parameter, one)
        try:
            return method(*args, **kwargs)
        except ValidationError as error:
            raise as_invalid(error) from None

    return checked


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
