"""What a casebook holds: a case for each character, her story in steps, each step in beats."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from ledger.forecast.results import Forecast
from ledger.rules.dice import RollOutcome
from ledger.rules.tables import Activity
from ledger.rules.track import Track
from projections.rolls import RollRecord
from projections.status import CharacterStatus, Status

MOST_ENTRIES = 10_000  # of a longer campaign, the newest
MOST_BEATS = 100  # of one entry. Past that, only those that change how she stands.


class Vitals(NamedTuple):
    track: Track
    willpower: int
    activity: Activity
    dead: bool
    conditions: tuple[tuple[str, int], ...]  # with their stacks
    carer: str | None
    treatments: tuple[str, ...]  # the kinds under way


@dataclass(slots=True)
class CaseRoll:
    """A roll's audit, as far as the casebook's readers may see it."""

    record: RollRecord
    terms: list[dict[str, Any]]
    odds: dict[RollOutcome, float]
    tracks: tuple[Track, Track] | None  # before and after; None for a patient who is left out
    effects: list[str]
    by: str  # who typed its entry
    receipt: str


@dataclass(slots=True)
class Beat:
    """What befell her at one instant of one entry, and how that left her."""

    clock: int
    lines: list[str | CaseRoll]
    vitals: Vitals

    @property
    def rolls(self) -> list[CaseRoll]:
        return [line for line in self.lines if isinstance(line, CaseRoll)]


class Corrected(NamedTuple):
    how: Literal["amended", "inserted", "voided", "impossible"]
    remark: str  # by whom, and why


@dataclass(slots=True)
class ReportEntry:
    """One entry of her history, at its place in the corrected story."""

    entry: int
    command: str | None  # None if it is about someone who is left out
    was: str | None  # the command as first typed, if it was amended
    note: str
    heading: bool  # it is only a remark for the record, and `note` is its text
    corrections: list[Corrected]
    beats: list[Beat]  # at least one
    voided_rolls: list[CaseRoll]
    rolls_left_out: int = 0

    def abridged(self) -> "ReportEntry":
        """One advance can hold 2,000 doses of a poison, nearly all of them resisted."""
        kept = self.beats[:MOST_BEATS]
        idle = len(self.voided_rolls[MOST_BEATS:])
        for beat in self.beats[MOST_BEATS:]:
            if beat.vitals != kept[-1].vitals:
                kept.append(beat)
            else:
                idle += len(beat.rolls)
        voided = self.voided_rolls[:MOST_BEATS]
        return replace(self, beats=kept, voided_rolls=voided, rolls_left_out=idle)

    @property
    def struck(self) -> bool:
        return any(mark.how in ("voided", "impossible") for mark in self.corrections)


@dataclass(slots=True)
class Case:
    id: int
    status: CharacterStatus
    steps: list[ReportEntry]
    forecast: Forecast


@dataclass(slots=True)
class ReportData:
    campaign: Status  # its characters are those of the cases
    receipt: str
    whole: bool  # no names were given, so nothing is held back
    first_entry: int  # above 1 if the campaign has more than MOST_ENTRIES
    cases: list[Case]
