"""What a verification found. The fields are the JSON keys."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel

from ledger.errors import WoundbookError


@dataclass(slots=True)
class Fault:
    entry: int | None
    check: str  # chain, gap, schema, fold, snapshot, checkpoint, story, rules, receipt or export
    what: str
    expected: str
    found: str

    @property
    def heading(self) -> str:
        return f"{'' if self.entry is None else f'Entry {self.entry}, '}{self.check}: {self.what}"


@dataclass(slots=True)
class Verdict:
    checks: list[str]
    entries: int = 0
    events: int = 0
    receipt: str | None = None  # of the last entry
    faults: list[Fault] = field(default_factory=list)
    receipts: list[dict[str, Any]] = field(default_factory=list)  # entry, genuine, corrected

    @property
    def ok(self) -> bool:
        return not self.faults

    def fault(
        self, entry: int | None, check: str, what: str, expected: object, found: object
    ) -> None:
        """An error can stand for what was found."""
        if isinstance(found, Exception):
            found = found.cause if isinstance(found, WoundbookError) else repr(found)
        self.faults.append(Fault(entry, check, what[:300], str(expected)[:300], str(found)[:300]))

    def compare(
        self, entry: int | None, check: str, what: str, expected: object, found: object
    ) -> None:
        """A fault, if the two differ, that names the first place in which they do."""
        if expected != found:
            path, expected, found = _first_difference(expected, found)
            self.fault(entry, check, f"{what}{f', at {path[1:]}' if path else ''}", expected, found)


def _first_difference(a: Any, b: Any, path: str = "") -> tuple[str, Any, Any]:
    ours, theirs = _parts(a), _parts(b)
    if ours is not None and theirs is not None and type(a) is type(b):
        for key in ours | theirs:
            if ours.get(key) != theirs.get(key):
                return _first_difference(ours.get(key), theirs.get(key), f"{path}.{key}")
    return path, "nothing" if a is None else repr(a), "nothing" if b is None else repr(b)


def _parts(value: Any) -> dict[Any, Any] | None:
    if isinstance(value, BaseModel | dict):
        return dict(value)
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    if hasattr(value, "_asdict"):
        return dict(value._asdict())
    return dict(enumerate(value)) if isinstance(value, list | tuple) else None
