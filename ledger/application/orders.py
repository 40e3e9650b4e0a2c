"""A command as a program gives it, and as it is stored: ids for names, defaults filled in."""

from collections.abc import Sequence
from functools import partial

from ledger.domain import clock
from ledger.domain.commands import COMMANDS, Advance, AdvanceTo, Command, Dice, Recover
from ledger.domain.medic import Identify, Who
from ledger.domain.state import CampaignState
from ledger.domain.text import Text, casefolded
from ledger.errors import Invalid, Refused
from ledger.rules.model import Frozen
from ledger.rules.time import format_duration

Names = Sequence[tuple[int, str]]  # ids and names; of two with one name, the later counts


class Order(Frozen):
    """A command, with the dice and the note that go with it.

    yes: confirms whatever would need confirmation.
    where: such as "Line 3". A refusal's message starts with it.
    """

    command: Command
    dice: tuple[Dice, ...] = ()
    note: Text | None = None
    yes: bool = False
    where: str = ""


def as_order(given: Order | Command) -> Order:
    return given if isinstance(given, Order) else Order(command=given)


def checked_note(note: str | None) -> str:
    return Order(command=Command(), note=note).note or ""


def names_in(state: CampaignState) -> Names:
    return [(character.id, character.name) for character in state.everyone()]


def identify(who: Who, names: Names) -> int:
    """A character's id. A similar name is suggested, and never guessed."""
    if isinstance(who, int):
        return who
    known = {casefolded(name): (id, name) for id, name in names}
    if (wanted := casefolded(who)) in known:
        return known[wanted][0]
    from difflib import get_close_matches

    cause = f"There is no character named {who[:100]!r}."
    containing = [name for name in known if wanted and wanted in name]
    if similar := get_close_matches(wanted[:100], known, 3) or containing[:3]:
        raise Refused(cause, f"Did you mean {' or '.join(known[name][1] for name in similar)}?")
    if 0 < len(known) <= 12:
        raise Refused(cause, f"The characters are {', '.join(n for _, n in known.values())}.")
    raise Refused(cause, "Add the character first, or look up the name.", "no-character")


def as_stored(order: Order, state: CampaignState, names: Names) -> tuple[Command, tuple[Dice, ...]]:
    """The order's command and dice, in the form that a correction can decide again."""
    command, find = order.command, partial(identify, names=names)
    if isinstance(command, AdvanceTo):
        command = Advance(seconds=_seconds_to(command.clock, state))
    if type(command) not in COMMANDS.values():
        raise Invalid(f"{type(command).__name__} is not a command.", "docs/api.md lists them.")
    command = command.checked().resolved(find)
    return command, tuple(_dice_as_stored(dice.checked(), command, find) for dice in order.dice)


def _dice_as_stored(dice: Dice, command: Command, find: Identify) -> Dice:
    if dice.character is not None:
        return dice.replace(character=find(dice.character))
    if isinstance(command, Recover):
        return dice.replace(character=command.character, purpose="healing")
    return dice


def _seconds_to(target: int | None, state: CampaignState) -> int:
    now = state.campaign.clock
    if target is None and (target := clock.next_due(state)) is None:
        raise Refused("No timer is running.", "Advance the clock by a duration.", "no-timer")
    if target < now:
        raise Refused(
            f"That is {format_duration(now - target)} ago, and the clock never runs back.",
            "To take an advance back, undo it.",
            "clock-back",
        )
    return target - now
