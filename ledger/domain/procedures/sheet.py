"""Adding and editing characters, and their Willpower."""

from ledger.domain import commands
from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.character import Character
from ledger.domain.context import DecisionContext
from ledger.domain.events.campaign import CharacterJoined
from ledger.domain.events.character import CharacterAdded, SheetEdited, WillpowerChanged
from ledger.domain.procedures import damage
from ledger.domain.text import casefolded, visible_part
from ledger.errors import Refused
from ledger.rules.sheet import Sheet
from ledger.rules.tables import QUICK_HEALER_STAMINA
from ledger.rules.track import WORST_FIRST, Track


def add(context: DecisionContext, command: commands.Add) -> None:
    # The id is the entry's number, so it stays the same when that entry is amended.
    id, sheet = context.entry, command.sheet
    _check(context, id, command.name, sheet)
    if len(context.state.characters) >= MOST_CHARACTERS:
        raise Refused(
            f"A campaign holds {MOST_CHARACTERS} characters at most.", "Start another for the rest."
        )
    context.emit(
        CharacterAdded(
            **context.on(id),
            name=command.name,
            sheet=sheet,
            track=Track(sheet.health),
            willpower=sheet.willpower,
            activity="light",
        )
    )
    context.emit(CharacterJoined(**context.on_campaign(), joined=id))


def edit(context: DecisionContext, command: commands.Edit) -> None:
    character = context.living(command.character)
    name, sheet = command.name or character.name, character.sheet.replace(**command.traits)
    _check(context, character.id, name, sheet)
    track, excess = character.track.resize(sheet.health)
    willpower = min(character.willpower, sheet.willpower)
    context.emit(
        SheetEdited(
            **context.on(character.id), name=name, sheet=sheet, track=track, willpower=willpower
        )
    )
    damage.die_if_fatal(context, character.id)
    for type in WORST_FIRST:
        if excess.of(type) and not context[character.id].dead:
            damage.take(context, character.id, excess.of(type), type, "lowered-health")


def _check(context: DecisionContext, id: int, name: str, sheet: Sheet) -> None:
    # Stored names may differ only by invisible characters. New ones may not.
    renamed = id not in context.state.characters or context[id].name != name
    key = visible_part if context.is_new and renamed else casefolded
    for other in context.state.characters.values():
        if other.id != id and key(other.name) == key(name):
            raise Refused(
                f"There is already a character named {other.name}.",
                "Choose another name, or edit that character.",
                "name-taken",
            )
    if sheet.quick_healer and sheet.stamina < QUICK_HEALER_STAMINA:
        raise Refused(
            f"Quick Healer needs Stamina {QUICK_HEALER_STAMINA}; {name} has {sheet.stamina}.",
            "Raise Stamina, or set Quick Healer to 0.",
        )


def gain_willpower(context: DecisionContext, command: commands.GainWillpower) -> None:
    change_willpower(context, context.living(command.character).id, command.amount)


def spend_willpower(context: DecisionContext, command: commands.SpendWillpower) -> None:
    character = context.living(command.character)
    check_willpower(character, command.amount)
    change_willpower(context, character.id, -command.amount)


def check_willpower(character: Character, needed: int) -> None:
    if character.willpower < needed:
        raise Refused(
            f"{character.name} has {character.willpower} Willpower, and cannot spend {needed}.",
            "Spend less, or first record the Willpower that was regained.",
            "no-willpower",
        )


def change_willpower(context: DecisionContext, id: int, by: int) -> None:
    character = context[id]
    willpower = min(character.willpower + by, character.sheet.willpower)
    context.emit(
        WillpowerChanged(**context.on(id), by=willpower - character.willpower, willpower=willpower)
    )
