"""An order as a program gives it, and as it is stored: ids for names, defaults filled in."""

from collections.abc import Sequence
from typing import Any

from ledger.domain import clock
from ledger.domain.commands import COMMANDS, Advance, AdvanceTo, Command, Dice, Recover, Treat
from ledger.domain.medic import Who
from ledger.domain.state import CampaignState
from ledger.domain.text import Text, casefolded
from ledger.errors import Invalid, Refused
from ledger.rules.model import Frozen
from ledger.rules.time import format_duration

Names = Sequence[tuple[int, str]]  # ids and names; of two with one name, the later counts


class Order(Frozen):
    """A command, with what is said beside it."""

    command: Command
    dice: tuple[Dice, ...] = ()
    note: Text | None = None
    yes: bool = False  # whatever would need confirmation has it
    where: str = ""  # such as "Line 3", to open the message of a refusal


def as_order(given: Order | Command) -> Order:
    return given if isinstance(given, Order) else Order(command=given)


def checked_note(note: str | None) -> str:
    return Order(command=Command(), note=note).note or ""


def identify(who: Who, cast: Names) -> int:
    """A character's id. A near miss is suggested, never guessed."""
    if isinstance(who, int):
        return who
    known = {casefolded(name): (id, name) for id, name in cast}
    if (wanted := casefolded(who)) in known:
        return known[wanted][0]
    from difflib import get_close_matches

    near = (
        get_close_matches(wanted[:100], known, 3)
        or [n for n in known if wanted and wanted in n][:3]
    )
    if near:
        hint = f"Did you mean {' or '.join(known[name][1] for name in near)}?"
    elif 0 < len(known) <= 12:
        hint = f"The characters are {', '.join(name for _, name in known.values())}."
    else:
        hint = "`woundbook add` brings one in, and `woundbook status` lists them."
    raise Refused(f"There is no character named {who[:100]!r}.", hint)


def names_in(state: CampaignState) -> Names:
    return [(character.id, character.name) for character in state.everyone()]


def as_stored(order: Order, state: CampaignState, cast: Names) -> tuple[Command, tuple[Dice, ...]]:
    command = order.command
    if isinstance(command, AdvanceTo):
        command = Advance(seconds=_seconds_to(command.clock, state))
    if type(command) not in COMMANDS.values():
        raise Invalid(
            f"{type(command).__name__} is not a command.", "See docs/api.md for the list."
        )
    fields, changes = vars(command), dict[str, Any]()
    if "character" in fields:
        changes["character"] = identify(fields["character"], cast)
    if "characters" in fields:
        changes["characters"] = tuple(identify(who, cast) for who in fields["characters"])
    if medic := fields.get("medic"):
        by = None if medic.by is None else identify(medic.by, cast)
        changes["medic"] = medic.filled_in().replace(by=by)
    if type(command) is Treat and command.kind == "emergency":
        changes["boon"] = command.boon or "glowing"
    command = command.replace(**changes)
    return command, tuple(_dice_as_stored(dice, command, cast) for dice in order.dice)


def _dice_as_stored(dice: Dice, command: Command, cast: Names) -> Dice:
    if dice.character is not None:
        return dice.replace(character=identify(dice.character, cast))
    if isinstance(command, Recover):
        return dice.replace(character=command.character, purpose="healing")
    return dice


def _seconds_to(target: int | None, state: CampaignState) -> int:
    now = state.campaign.clock
    if target is None and (target := clock.next_due(state)) is None:
        raise Refused("No timer is running.", "Give a duration, such as `woundbook advance 1d`.")
    if target < now:
        raise Refused(
            f"That is {format_duration(now - target)} ago, and the clock never runs back.",
            "To take an advance back, use `woundbook undo`.",
        )
    return target - now
