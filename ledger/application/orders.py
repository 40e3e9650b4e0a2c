"""A command as a program gives it, and as it is stored: ids for names, defaults filled in."""

import re
from collections.abc import Iterable
from functools import partial
from typing import TypedDict

from ledger.application.names import Names, group_named, identify, matching
from ledger.domain.character import Identify
from ledger.domain.commands import CombinableCommand, Command, Dice, GameCommand
from ledger.domain.corrections import Reason
from ledger.domain.procedures.conditions import AddCondition
from ledger.domain.procedures.natural_healing import Recover, SetActivity
from ledger.domain.procedures.several import Several, one_entry
from ledger.domain.procedures.sheet import Retire
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import Ask
from ledger.domain.text import Text, titled
from ledger.errors import Invalid, Refused
from ledger.rules.model import Frozen
from ledger.rules.tables import (
    CONDITIONS_WITH_RULES,
    GLOWING_HEALTH,
    INJURY_TILTS,
    TORPOR,
    UNCONSCIOUS,
)

Entries = int | range | Iterable[int | range]
_WITH_RULES = (*CONDITIONS_WITH_RULES, *INJURY_TILTS, GLOWING_HEALTH, UNCONSCIOUS, TORPOR)


class Order(Frozen):
    """A command, with the dice and the note that go with it.

    yes: confirms whatever would need confirmation.
    where: such as "Line 3". A refusal's message starts with it.
    short_names: names are as people type them: one word of a name, or a group such as `thugs`.
    """

    command: Command
    dice: tuple[Dice, ...] = ()
    note: Text | None = None
    yes: bool = False
    where: str = ""
    short_names: bool = False


class CorrectionOptions(TypedDict, total=False):
    """What every correction takes. The rest are as for recording a command.

    reason: why. Only a bare undo or redo can do without.
    public: the players may see the reason.
    after: the entry that must still be the last.
    """

    reason: str
    public: bool
    note: str
    yes: bool
    dry_run: bool
    ask: Ask | None
    after: int | None


def reason_in(options: CorrectionOptions) -> Reason:
    return {"reason": options.get("reason", ""), "public": options.get("public", False)}


def checked_note(note: str | None) -> str:
    return Order(command=Command(), note=note).note or ""


def checked_entries(entries: Entries) -> list[int | range]:
    several = isinstance(entries, Iterable) and not isinstance(entries, range | str)
    found = list(entries) if isinstance(entries, Iterable) and several else [entries]
    named = [each for each in found if isinstance(each, int | range)]
    if len(named) < len(found):
        raise Invalid(
            "`entry` must be a whole number, a range, or a list of those.",
            "docs/api.md describes the arguments.",
        )
    return named


def checked_roll_id(text: str) -> str:
    if found := re.fullmatch(r"#?([0-9]{1,18})\.([0-9]{1,18})", text.strip()):
        return f"{int(found[1])}.{int(found[2])}"
    raise Invalid(f"{text[:40]!r} is not a roll.", "Write 7.2 for the second roll of entry 7.")


def as_stored(
    order: Order, state: CampaignState, names: Names
) -> tuple[GameCommand, tuple[Dice, ...]]:
    """The order's command and dice, in the form that a correction can decide again."""
    find = partial(identify, names=names, short_names=order.short_names)
    command = order.command.checked()
    if not isinstance(command, GameCommand):
        raise Invalid(f"{type(command).__name__} is not a command.", "docs/api.md lists them.")
    if order.short_names:
        _check_condition(command, names, order.yes)
        command = _for_groups(command, state)
    command = command.resolved(find).in_state(state)
    return command, tuple(_dice_as_stored(dice.checked(), command, find) for dice in order.dice)


def _check_condition(command: GameCommand, names: Names, meant: bool) -> None:
    """Refuses a name or a duration in place of the Condition, and a misspelt one that has rules."""
    first = command.commands[0] if isinstance(command, Several) else command
    if not isinstance(first, AddCondition) or meant:
        return
    words = first.condition.replace("-", " ")
    if found := matching(words, names, True) or matching(first.condition, names, True):
        raise Refused(
            f"{next(iter(found.values()))} is a character, so the Condition is missing.",
            "Put it after the names. Or confirm that the Condition has that name.",
            "no-condition",
        )
    if re.fullmatch(r"[0-9]+[a-z]{0,3}", first.condition):
        raise Refused(f"{first.condition!r} is no Condition's name.", "Put a duration after --for.")
    if first.condition not in _WITH_RULES:
        from difflib import get_close_matches

        for near in get_close_matches(first.condition, _WITH_RULES, 1, 0.88):
            raise Refused(
                f"{titled(first.condition)} has no rules here, and {titled(near)} has.",
                "Correct the name, or confirm that it is meant.",
                "near-condition",
            )


def _for_groups(command: GameCommand, state: CampaignState) -> GameCommand:
    """With each of a group in place of the group's name."""
    parts = command.commands if isinstance(command, Several) else [command]
    if not isinstance(parts[0], CombinableCommand | SetActivity):
        return command
    everyone, dead_too = state.everyone(), isinstance(parts[0], Retire)
    named = command.characters_named
    whom = dict.fromkeys(one for who in named for one in group_named(who, everyone, dead_too))
    if isinstance(command, SetActivity):
        return command.replace(characters=tuple(whom))
    if tuple(whom) == named:
        return command
    each = [part for part in parts if part.characters_named == named[:1]]
    return one_entry(part.replace(character=who) for who in whom for part in each)


def _dice_as_stored(dice: Dice, command: Command, find: Identify) -> Dice:
    if dice.character is not None:
        return dice.replace(character=find(dice.character))
    if isinstance(command, Recover):
        return dice.replace(character=command.character, purpose="healing")
    return dice
