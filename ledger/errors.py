"""The errors that Woundbook raises on purpose. After any of these, nothing was recorded."""

import re
from typing import Any, Self

from pydantic import ValidationError

_FIELDS = {"about": "the purpose of a roll", "every": "the time between doses, in seconds,"}


class WoundbookError(Exception):
    """An error that a user can act on.

    cause: what is wrong.
    hint: the next step.
    code: names the kind of error, so that a user interface can give a hint in its own syntax.
    """

    def __init__(self, cause: str, hint: str = "", code: str = "") -> None:
        super().__init__(cause, hint)
        self.cause = cause
        self.hint = hint
        self.code = code

    def __str__(self) -> str:
        return f"{self.cause} {self.hint}".strip()

    def at(self, where: str) -> Self:
        """The same error, naming the line or row that caused it."""
        if where:
            self.cause = f"{where}: {self.cause}"
        return self


class Refused(WoundbookError):
    """The request is well formed, but the rules or the campaign do not allow it."""


class NeedsConfirmation(Refused):
    """Allowed once somebody agrees: ask again with `yes=True, after=error.after`.

    after: the last entry when the question was asked.
    preview: for a correction, the Outcome of its dry run.
    """

    def __init__(self, cause: str, after: int, preview: Any = None) -> None:
        super().__init__(cause, "Confirm it to go ahead.", "needs-confirmation")
        self.after = after
        self.preview = preview


class Raced(Refused):
    """Another writer recorded an entry first."""


class Invalid(WoundbookError):
    """The request is malformed, or a value is out of range."""


class Unavailable(WoundbookError):
    """The campaign cannot be opened or written."""


class Damaged(Unavailable):
    """What is stored is not what Woundbook wrote."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "Verify the campaign to list every fault.", "damaged")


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
