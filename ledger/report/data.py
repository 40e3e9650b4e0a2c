"""What a report holds: each character's history in entries, and each entry in moments."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ledger.forecast.results import Forecast
from ledger.rules.dice import RollOutcome
from ledger.rules.track import Track
from projections.rolls import ExplainedTerm, RollRecord
from projections.status import CharacterStatus, Status

MOST_ENTRIES = 10_000  # of a longer campaign, the newest
MOST_MOMENTS = 100  # of one entry. Past that, only those that change the character's state.


class Vitals(NamedTuple):
    track: Track
    willpower: int
    activity: str
    dead: bool
    conditions: tuple[tuple[str, int], ...]  # with their stacks
    carer: str | None
    treatments: tuple[str, ...]  # the kinds under way


@dataclass(slots=True)
class ReportRoll:
    """A roll's audit, as far as the report's readers may see it."""

    record: RollRecord
    terms: list[ExplainedTerm]
    odds: dict[RollOutcome, float]
    tracks: tuple[Track, Track] | None  # before and after; None for a patient who is left out
    effects: list[str]
    by: str  # who typed its entry
    receipt: str


@dataclass(slots=True)
class Moment:
    """What happened to a character at one instant of one entry, and the state after it."""

    clock: int
    lines: list[str | ReportRoll]
    vitals: Vitals

    @property
    def rolls(self) -> list[ReportRoll]:
        return [line for line in self.lines if isinstance(line, ReportRoll)]


class EntryMark(NamedTuple):
    how: Literal["amended", "inserted", "voided", "impossible"]
    remark: str  # by whom, and why


@dataclass(slots=True)
class ReportEntry:
    """One entry of a character's history, at its place in the corrected story."""

    number: int
    command: str | None  # None if it is about someone who is left out
    was: str | None  # the command as first typed, if it was amended
    note: str
    heading: bool  # it is only a remark for the record, and `note` is its text
    corrections: list[EntryMark]
    moments: list[Moment]  # at least one
    voided_rolls: list[ReportRoll]
    rolls_left_out: int = 0

    def abridged(self) -> "ReportEntry":
        """One advance can hold 2,000 doses of a poison, nearly all of them resisted."""
        kept = self.moments[:MOST_MOMENTS]
        unchanged = len(self.voided_rolls[MOST_MOMENTS:])
        for moment in self.moments[MOST_MOMENTS:]:
            if moment.vitals != kept[-1].vitals:
                kept.append(moment)
            else:
                unchanged += len(moment.rolls)
        voided = self.voided_rolls[:MOST_MOMENTS]
        return replace(self, moments=kept, voided_rolls=voided, rolls_left_out=unchanged)

    @property
    def struck(self) -> bool:
        return any(mark.how in ("voided", "impossible") for mark in self.corrections)


@dataclass(slots=True)
class CharacterReport:
    id: int
    status: CharacterStatus
    entries: list[ReportEntry]
    forecast: Forecast


@dataclass(slots=True)
class ReportData:
    campaign: Status  # its characters are those of the characters
    receipt: str
    whole: bool  # no names were given, so nothing is held back
    first_entry: int  # above 1 if the campaign has more than MOST_ENTRIES
    characters: list[CharacterReport]
