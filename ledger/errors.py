"""The errors that Woundbook raises on purpose. After any of these, nothing was recorded."""

from typing import Any, Self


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
