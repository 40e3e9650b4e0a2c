"""What the chart and the recap are made from. It holds only what their readers may see."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.domain.events.base import GameEvent
from ledger.forecast.results import Forecast
from ledger.rules.dice import Die, RollOutcome
from ledger.rules.tables import Activity
from ledger.rules.track import Track
from ledger.text.rolls import BriefRoll, ExplainedTerm
from projections.status import CharacterStatus, Status


@dataclass(slots=True)
class ReportCorrection:
    """A correction, which is entry `number`.

    reason: empty if none was given, or if it may not be shown.
    undone_by: the bare undo that took it back.
    rolls: each roll that it voided, and the roll that replaced it, if any.
    """

    number: int
    by: str
    reason: str
    undone_by: int | None
    changes: list["EntryChange"] = field(default_factory=list)
    rolls: list[tuple[str, str | None]] = field(default_factory=list)


@dataclass(slots=True)
class EntryChange:
    """What a correction did to one entry.

    how: one word, such as amended.
    was: the command that an amendment replaced.
    now: the command after the correction, or None if it may not be shown.
    detail: such as where the entry was moved to.
    """

    correction: ReportCorrection = field(repr=False, compare=False)
    entry: int
    how: str
    was: str | None = None
    now: str | None = None
    detail: str = ""


@dataclass(slots=True)
class ReportRoll:
    """A roll and its audit, in one character's history. Most fields are as in RollRecord.

    as_medic: the character made it for another patient.
    tracks: before and after, or None for a patient who is left out.
    by, receipt: of the entry that recorded it.
    """

    id: str
    purpose: str
    title: str
    as_medic: bool
    secret: bool
    terms: list[ExplainedTerm]
    arithmetic: str
    pool: int
    dice: list[Die]
    typed: list[int]
    source: str
    proofs: list[str]
    result: str
    outcome: RollOutcome
    odds: dict[RollOutcome, float]
    tracks: tuple[Track, Track] | None
    effects: list[str]
    rethrow_of: BriefRoll | None
    replaces: str | None
    replaced_by: str | None
    voided_by: ReportCorrection | None
    by: str
    receipt: str


class Vitals(NamedTuple):
    """A character's state at one moment."""

    track: Track
    willpower: int
    activity: Activity
    dead: bool
    conditions: tuple[tuple[str, int], ...]  # with their stacks
    carer: str | None
    treatments: tuple[str, ...]  # the kinds under way


@dataclass(slots=True)
class Moment:
    """What happened to a character at one instant of one entry, and the state after it."""

    clock: int
    lines: list[str | ReportRoll]
    vitals: Vitals

    @property
    def rolls(self) -> list[ReportRoll]:
        """Those that count. `lines` also has the voided ones."""
        return [line for line in self.lines if isinstance(line, ReportRoll) and not line.voided_by]


class Impossible(NamedTuple):
    """The rules refuse an entry `since` a correction. `why` is empty if it may not be shown."""

    since: int
    why: str


@dataclass(slots=True)
class ReportEntry:
    """One entry of a character's history, at its place in the corrected story.

    command: None if it is about someone who is left out.
    heading: it is a `note` entry, and `note` is its text.
    moments: at least one.
    events: the character's own wounds, healing, Conditions and death, for the recap to sum up.
    rolls_left_out: how many rolls of a very long entry are not in `moments`.
    continued: it is the rest of an entry that another was inserted into.
    """

    number: int
    command: str | None
    note: str
    heading: bool
    voided: bool
    impossible: Impossible | None
    changes: list[EntryChange]
    moments: list[Moment]
    events: list[GameEvent]
    rolls_left_out: int
    continued: bool

    @property
    def struck(self) -> bool:
        return self.voided or self.impossible is not None

    @property
    def rolls(self) -> list[ReportRoll]:
        """The voided ones too."""
        lines = (line for moment in self.moments for line in moment.lines)
        return [line for line in lines if isinstance(line, ReportRoll)]


@dataclass(slots=True)
class CharacterReport:
    """One character's present state, history and forecast. `resistance_pool` is against poison."""

    id: int
    status: CharacterStatus
    resistance_pool: int
    entries: list[ReportEntry]
    forecast: Forecast


@dataclass(slots=True)
class ReportData:
    """The campaign, from `first_entry` to the entry of `receipt`.

    whole: nobody is left out.
    notes: notes are included.
    """

    campaign: Status
    receipt: str
    whole: bool
    notes: bool
    first_entry: int
    characters: list[CharacterReport]
    corrections: list[ReportCorrection]
