"""A model's complaint about a value, as an error that a Storyteller can read."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from ledger.errors import Invalid


def as_invalid(error: ValidationError) -> Invalid:
    fault = error.errors()[0]
    names = [part for part in fault["loc"] if isinstance(part, str) and part not in ("int", "str")]
    field = (
        {"about": "--for", "every": "--every, in seconds,"}.get(names[-1], names[-1])
        if names
        else ""
    )
    words = fault["msg"].removeprefix("Value error, ")
    words = re.sub(r"^(Input|String|Value|Tuple) should", "must", words)
    words = words.replace("greater than or equal to", "at least").replace(
        "less than or equal to", "at most"
    )
    if isinstance(fault["input"], int):
        words += f", not {str(fault['input'])[:20]}"
    cause = f"{field.replace('_', ' ')} {words}".strip()
    return Invalid(
        f"{cause[0].upper()}{cause[1:]}.", "Correct that, and try again. --help has examples."
    )


@contextmanager
def raising_invalid() -> Iterator[None]:
    """Also a decorator."""
    try:
        yield
    except ValidationError as error:
        raise as_invalid(error) from None
