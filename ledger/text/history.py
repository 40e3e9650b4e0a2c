"""The log and the medical history. The fields of the results are the JSON keys."""

from dataclasses import dataclass
from datetime import datetime

from ledger.rules.track import Track
from ledger.text.rolls import RollRecord


@dataclass(slots=True)
class LogEntry:
    """An entry as it was typed, and what corrections have done to it.

    corrects: the entry that this one undoes, redoes, amends or goes before.
    impossible: why the corrected history refuses it.
    remarks: the corrections in words, with their authors and reasons.
    scene: the heading, if the entry begins a scene.
    """

    entry: int
    clock: int
    command: str
    voided: bool
    receipt: str
    note: str
    by: str
    typed_at: datetime
    corrects: int | None
    voided_by: int | None
    amended_by: int | None
    impossible: str | None
    remarks: list[str]
    scene: str | None


@dataclass(slots=True)
class HistoryEvent:
    """One event, with its sentence, and the track of its character after it.

    danger: it is a death, or the start of a Condition that is a danger.
    """

    clock: int
    event: str
    character: str | None
    text: str
    track: Track | None
    roll: RollRecord | None
    danger: bool


@dataclass(slots=True)
class HistoryEntry:
    """An entry with its events, which are `moments`."""

    entry: int
    began_at: int
    command: str
    note: str
    voided: bool
    remarks: list[str]
    moments: list[HistoryEvent]
