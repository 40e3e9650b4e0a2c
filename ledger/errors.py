"""Everything that can go wrong on purpose. After any of these, nothing was recorded."""

from typing import Any, Self


class WoundbookError(Exception):
    """A cause, and a hint at the next step."""

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(cause, hint)
        self.cause = cause
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.cause} {self.hint}".strip()

    def at(self, where: str) -> Self:
        """The same error, naming the line or row that caused it."""
        if where:
            self.cause = f"{where}: {self.cause}"
        return self


class Refused(WoundbookError):
    """The request makes sense, but the rules or the campaign do not allow it."""


class NeedsConfirmation(Refused):
    """Allowed once somebody agrees: ask again with `yes=True, after=error.after`."""

    def __init__(self, cause: str, after: int, preview: Any = None) -> None:
        super().__init__(cause, "Add --yes to go ahead.")
        self.after = after
        self.preview = preview  # of a correction: the Outcome of its dry run


class Raced(Refused):
    """Another writer recorded an entry first."""


class Invalid(WoundbookError):
    """The request is malformed, or a value is out of range."""


class Unavailable(WoundbookError):
    """The campaign cannot be opened or written."""


class Damaged(Unavailable):
    """What is stored is not what Woundbook wrote."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "Run `woundbook verify` to list every fault.")
