"""Marking and clearing the Health track, and what new damage leads to."""

from typing import Annotated

from ledger.domain.commands import Amount, CombinableCommand
from ledger.domain.context import DecisionContext
from ledger.domain.events.character import Died, Healed, Injured, WoundsConverted
from ledger.domain.procedures import conditions
from ledger.domain.syntax import Parameter
from ledger.errors import Refused
from ledger.rules.tables import DYING
from ledger.rules.track import WORST_FIRST, Damage

HITS = Parameter("hit", "HIT", many=True)  # several hits make a Several


class Injure(CombinableCommand, topic="injure.v1", verb="injure"):
    """Marks `amount` points of damage."""

    amount: Amount
    type: Annotated[Damage, HITS]

    def decide(self, context: DecisionContext) -> None:
        take(context, context.living(self.character).id, self.amount, self.type, "injury")


class Heal(CombinableCommand, topic="heal.v1", verb="heal"):
    """Removes `amount` points of damage without a roll, and ends Dying."""

    amount: Amount
    type: Annotated[Damage, HITS]

    def decide(self, context: DecisionContext) -> None:
        character = context.living(self.character)
        if (points := character.track.of(self.type)) < self.amount:
            raise Refused(
                f"{character.name} has {points} {self.type}, not {self.amount}.",
                "The status shows the track.",
                "status",
            )
        remove(context, character.id, self.amount, self.type, "storyteller")
        conditions.resolve(context, character.id, DYING, "healed")


class HealAll(CombinableCommand, topic="heal-all.v1", verb="heal"):
    """Removes all damage of this `type`, or of every type, without a roll, and ends Dying."""

    type: Annotated[Damage | None, HITS] = None

    def decide(self, context: DecisionContext) -> None:
        character = context.living(self.character)
        types = [type for type in WORST_FIRST if self.type in (None, type)]
        for type in types:
            remove(context, character.id, character.track.of(type), type, "storyteller")
        if self.type is None or character.track.of(self.type):
            conditions.resolve(context, character.id, DYING, "healed")
        if character.track.first(tuple(types)) is None:
            context.notices.append(f"{character.name} has no {self.type or 'damage'} to heal.")


class Kill(CombinableCommand, topic="kill.v1", verb="kill"):
    """Records a character's death, whatever the track holds."""

    def decide(self, context: DecisionContext) -> None:
        die(context, context.living(self.character).id, "storyteller")


def take(context: DecisionContext, id: int, amount: int, type: Damage, cause: str) -> None:
    """Marks new damage."""
    track = context[id].track.land(amount, type)
    context.emit(Injured(**context.on(id), amount=amount, type=type, cause=cause, track=track))
    _after_new_damage(context, id)


def remove(context: DecisionContext, id: int, amount: int, type: Damage, cause: str) -> None:
    """Heals up to `amount` points."""
    if amount := min(amount, context[id].track.of(type)):
        track = context[id].track.plus(-amount, type)
        context.emit(Healed(**context.on(id), amount=amount, type=type, cause=cause, track=track))


def convert(
    context: DecisionContext,
    id: int,
    amount: int,
    was: Damage,
    now: Damage,
    cause: str,
    *,
    new: bool = False,
) -> None:
    """Turns up to `amount` points into another type. With `new`, that counts as new damage."""
    if amount := min(amount, context[id].track.of(was)):
        context.emit(
            WoundsConverted(
                **context.on(id),
                amount=amount,
                was=was,
                now=now,
                cause=cause,
                new_damage=new,
                track=context[id].track.convert(amount, was, now),
            )
        )
        (_after_new_damage if new else die_if_fatal)(context, id)


def die(context: DecisionContext, id: int, cause: str) -> None:
    context.emit(Died(**context.on(id), cause=cause))


def die_if_fatal(context: DecisionContext, id: int) -> None:
    if context[id].track.fatal:
        die(context, id, "wounds")


def _after_new_damage(context: DecisionContext, id: int) -> None:
    die_if_fatal(context, id)
    character = context[id]
    if character.track.mortal and not character.dead and character.healing_mode == "natural":
        conditions.gain(context, id, DYING)
