"""Turns a malformed value into an Invalid that a Storyteller can read."""

import re

from pydantic import ValidationError

from ledger.errors import Invalid

_FIELDS = {"about": "the purpose of a roll", "every": "the time between doses, in seconds,"}


def as_invalid(error: ValidationError) -> Invalid:
    """Names the first fault. Its pydantic type, such as `one-medic`, is the error's code."""
    fault = error.errors()[0]
    names = [part for part in fault["loc"] if isinstance(part, str) and part not in ("int", "str")]
    field = _FIELDS.get(names[-1], names[-1].replace("_", " ")) if names else ""
    words = re.sub(r"^(Input|String|Value|Tuple) should", "must", fault["msg"])
    words = words.replace("Field required", "must be given").removeprefix("Value error, ")
    words = words.replace("greater than or equal to", "at least")
    words = words.replace("less than or equal to", "at most")
    if isinstance(fault["input"], int) and fault["input"].bit_length() <= 64:
        words += f", not {fault['input']}"
    cause = f"{field} {words}".strip()
    return Invalid(f"{cause[0].upper()}{cause[1:]}.", "Correct that, and try again.", fault["type"])
