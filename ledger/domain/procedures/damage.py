"""Marking and clearing the Health track, and what new damage leads to."""

from ledger.domain import commands
from ledger.domain.context import DecisionContext
from ledger.domain.events.character import Died, Healed, Injured, WoundsConverted
from ledger.domain.procedures import conditions
from ledger.errors import Refused
from ledger.rules.tables import DYING
from ledger.rules.track import WORST_FIRST, Damage


def injure(context: DecisionContext, command: commands.Injure) -> None:
    take(context, context.living(command.character).id, command.amount, command.type, "injury")


def heal(context: DecisionContext, command: commands.Heal) -> None:
    character = context.living(command.character)
    if (points := character.track.of(command.type)) < command.amount:
        raise Refused(
            f"{character.name} has {points} {command.type}, not {command.amount}.",
            "The status shows the track.",
            "status",
        )
    remove(context, character.id, command.amount, command.type, "storyteller")
    conditions.resolve(context, character.id, DYING, "healed")


def heal_all(context: DecisionContext, command: commands.HealAll) -> None:
    character = context.living(command.character)
    types = [type for type in WORST_FIRST if command.type in (None, type)]
    for type in types:
        remove(context, character.id, character.track.of(type), type, "storyteller")
    if command.type is None or character.track.of(command.type):
        conditions.resolve(context, character.id, DYING, "healed")
    if character.track.first(tuple(types)) is None:
        context.notices.append(f"{character.name} has no {command.type or 'damage'} to heal.")


def kill(context: DecisionContext, command: commands.Kill) -> None:
    die(context, context.living(command.character).id, "storyteller")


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
