"""A slot: one command's place in the story, with its calendar, its dice and what came of it."""

from collections.abc import Iterator, Sequence
from typing import Annotated, NamedTuple

from ledger.domain.commands import Dice, StoredCommand
from ledger.domain.events.base import Fact
from ledger.domain.events.campaign import ClockMoved
from ledger.domain.events.character import Rolled
from ledger.domain.events.facts import FACTS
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
    def of(cls, slot: int, facts: Sequence[Fact]) -> "Span":
        last = facts[-1] if facts else None
        if not isinstance(last, ClockMoved):
            return cls()
        landed = any(type(fact) is TreatmentLanded and fact.begun == slot for fact in facts)
        return cls(last.seconds, landed)


class Wording(Frozen):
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
    wordings: tuple[Wording, ...]  # the present one last
    note: str
    voided: bool = False
    refusal: str | None = None  # why it is impossible, as the story stands
    rules: int
    start: int  # the clock from which the facts' times were reckoned
    facts: tuple[Annotated[Fact, tagged(FACTS)], ...]
    queued: tuple[QueuedDice, ...] = ()
    own: tuple[OwnDice, ...] = ()

    @property
    def wording(self) -> Wording:
        return self.wordings[-1]

    @property
    def own_dice(self) -> OwnDice:
        lineage = self.wording.lineage
        found = next((own for own in reversed(self.own) if own.given_by in lineage), None)
        return found or OwnDice(throw=Throw(), given_by=self.number, kept=None, last_roll=None)

    def with_own_dice(self, dice: OwnDice) -> "Slot":
        others = [own for own in self.own if own.given_by != dice.given_by]
        return self.but(own=tuple(sorted([*others, dice], key=lambda own: own.given_by)))

    def rolls(self) -> Iterator[Roll]:
        return (fact.roll for fact in self.facts if type(fact) is Rolled)

    def facts_from(self, start: int) -> Sequence[Fact]:
        return shifted(self.facts, start - self.start)


def shifted(facts: Sequence[Fact], by: int) -> Sequence[Fact]:
    return tuple([fact.but(at=fact.at + by) for fact in facts]) if by else facts
