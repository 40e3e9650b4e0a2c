"""A command as a program gives it, and as it is stored: ids for names, defaults filled in."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple, Self, TypedDict

from ledger.domain.commands import Command, Dice, GameCommand
from ledger.domain.medic import Identify, Who
from ledger.domain.procedures.natural_healing import Recover
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import Ask
from ledger.domain.text import Text, casefolded
from ledger.errors import Invalid, Refused
from ledger.rules.model import Frozen

Names = Sequence[tuple[int, str]]  # ids and names; of two with one name, the later counts
Entries = int | range | Iterable[int | range]


class Order(Frozen):
    """A command, with the dice and the note that go with it.

    yes: confirms whatever would need confirmation.
    where: such as "Line 3". A refusal's message starts with it.
    short_names: a whole word of a name is enough, if only one character has it.
    """

    command: Command
    dice: tuple[Dice, ...] = ()
    note: Text | None = None
    yes: bool = False
    where: str = ""
    short_names: bool = False


class CorrectionOptions(NamedTuple):
    """What every correction takes.

    after: the entry that must still be the last.
    """

    reason: str = ""
    note: str = ""
    yes: bool = False
    dry_run: bool = False
    ask: Ask | None = None
    after: int | None = None
    public: bool = False

    def confirmed_by(self, order: Order) -> Self:
        return self._replace(yes=self.yes or order.yes)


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


def names_in(state: CampaignState) -> Names:
    return [(character.id, character.name) for character in state.everyone()]


def identify(who: Who, names: Names, short_names: bool = False) -> int:
    """A character's id. A similar name is suggested, and never guessed."""
    if isinstance(who, int):
        return who
    known = {casefolded(name): (id, name) for id, name in names}
    if (wanted := casefolded(who)) in known:
        return known[wanted][0]
    matches = {id: name for key, (id, name) in known.items() if _has_words(key, wanted)}
    if short_names and len(matches) == 1:
        return next(iter(matches))
    if short_names and matches:
        raise Refused(
            f"{who!r} could be {' or '.join(matches.values())}.",
            "Give more of the name.",
            "ambiguous-name",
        )
    from difflib import get_close_matches

    cause = f"There is no character named {who[:100]!r}."
    containing = [name for name in known if wanted and wanted in name]
    if similar := get_close_matches(wanted[:100], known, 3) or containing[:3]:
        raise Refused(cause, f"Did you mean {' or '.join(known[name][1] for name in similar)}?")
    if 0 < len(known) <= 12:
        raise Refused(cause, f"The characters are {', '.join(n for _, n in known.values())}.")
    raise Refused(cause, "Add the character first, or look up the name.", "no-character")


def _has_words(name: str, words: str) -> bool:
    """Whether `words` are whole words of the name: Ruiz is one of Dr. Ana Ruiz-Lopez."""
    between = r"""[\s.,()"“”-]"""
    pattern = f"(^|{between}){re.escape(words)}($|{between})"
    return bool(words) and words in name and re.search(pattern, name) is not None


def as_stored(
    order: Order, state: CampaignState, names: Names
) -> tuple[GameCommand, tuple[Dice, ...]]:
    """The order's command and dice, in the form that a correction can decide again."""
    find = partial(identify, names=names, short_names=order.short_names)
    command = order.command.checked()
    if not isinstance(command, GameCommand):
        raise Invalid(f"{type(command).__name__} is not a command.", "docs/api.md lists them.")
    command = command.in_state(state).resolved(find)
    return command, tuple(_dice_as_stored(dice.checked(), command, find) for dice in order.dice)


def _dice_as_stored(dice: Dice, command: Command, find: Identify) -> Dice:
    if dice.character is not None:
        return dice.replace(character=find(dice.character))
    if isinstance(command, Recover):
        return dice.replace(character=command.character, purpose="healing")
    return dice


class CorrectionArguments(TypedDict, total=False):
    reason: str
    note: str
    yes: bool
    dry_run: bool
    ask: Ask | None
    after: int | None
    public: bool
