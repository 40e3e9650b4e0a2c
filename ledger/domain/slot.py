"""A slot: one command's place in the story, with its calendar, its dice and what came of it."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

from ledger.domain.commands import Dice, StoredCommand
from ledger.domain.events.base import GameEvent
from ledger.domain.events.campaign import ClockMoved
from ledger.domain.events.character import Rolled
from ledger.domain.events.game_topics import GAME_EVENTS
from ledger.domain.events.treatment import TreatmentLanded
from ledger.domain.rolls import Check, Roll, Throw
from ledger.domain.tagged import tagged
from ledger.rules.model import Frozen
from ledger.rules.track import Damage


class Span(NamedTuple):
    """How far a command moved the clock when it was typed."""

    seconds: int = 0
    landed: bool = False  # it waited for its own treatment, and saw it land

    @classmethod
    def of(cls, slot: int, events: Sequence[GameEvent]) -> "Span":
        last = events[-1] if events else None
        if not isinstance(last, ClockMoved):
            return cls()
        landed = any(type(event) is TreatmentLanded and event.begun == slot for event in events)
        return cls(last.seconds, landed)


class CommandRevision(Frozen):
    """One way in which a slot was typed: at first, or by an amendment."""

    command: StoredCommand
    dice: tuple[Dice, ...]
    span: Span
    lineage: tuple[int, ...]  # the entries that led to this wording, its own last


class Queue(NamedTuple):
    """Healing, care and resistance rolls share their dice along these lines."""

    patient: int
    purpose: str
    healing: Damage | None

    @classmethod
    def of(cls, check: Check) -> "Queue":
        return cls(check.patient or 0, check.purpose, check.healing)


class QueuedDice(Frozen):
    """The dice of one healing, care or resistance roll, in use or not."""

    queue: Queue
    throw: Throw
    home: int  # the slot in which they were thrown
    first_roll: str
    last_roll: str
    given_by: int | None = None  # the amendment that supplied them
    displaced_by: tuple[int, ...] = ()  # the amendments that supplied others in their place
    aside: bool = False  # out of play, under their slot's present wording


class OwnDice(Frozen):
    """The dice of a slot's treatment or free roll."""

    throw: Throw
    given_by: int  # the wording that they came with; those descended from it inherit them
    kept: Throw | None  # as typed when the treatment began
    last_roll: str | None


class Slot(Frozen):
    number: int
    wordings: tuple[CommandRevision, ...]  # the present one last
    note: str
    voided: bool = False
    refusal: str | None = None  # why it is impossible, as the story stands
    rules: int
    start: int  # the clock from which the facts' times were reckoned
    facts: tuple[Annotated[GameEvent, tagged(GAME_EVENTS)], ...]
    queued: tuple[QueuedDice, ...] = ()
    own: tuple[OwnDice, ...] = ()

    @property
    def wording(self) -> CommandRevision:
        return self.wordings[-1]

    @property
    def own_dice(self) -> OwnDice:
        lineage = self.wording.lineage
        found = next((own for own in reversed(self.own) if own.given_by in lineage), None)
        return found or OwnDice(throw=Throw(), given_by=self.number, kept=None, last_roll=None)

    def with_own_dice(self, dice: OwnDice) -> "Slot":
        others = [own for own in self.own if own.given_by != dice.given_by]
        return self.replace(own=tuple(sorted([*others, dice], key=lambda own: own.given_by)))

    def rolls(self) -> Iterator[Roll]:
        return (event.roll for event in self.facts if type(event) is Rolled)

    def events_from(self, start: int) -> Sequence[GameEvent]:
        return shifted(self.facts, start - self.start)


def shifted(events: Sequence[GameEvent], by: int) -> Sequence[GameEvent]:
    return tuple([event.replace(at=event.at + by) for event in events]) if by else events
