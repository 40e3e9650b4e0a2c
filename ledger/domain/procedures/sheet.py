"""Adding and editing characters, and their Willpower."""

from ledger.domain import commands
from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.character import Character
from ledger.domain.context import DecisionContext
from ledger.domain.events.campaign import CharacterJoined
from ledger.domain.events.character import CharacterAdded, SheetEdited, WillpowerChanged
from ledger.domain.procedures import damage
from ledger.domain.text import casefolded
from ledger.errors import Refused
from ledger.rules.sheet import Sheet
from ledger.rules.tables import QUICK_HEALER_STAMINA
from ledger.rules.track import WORST_FIRST, Track


def add(context: DecisionContext, command: commands.Add) -> None:
    # Her id is her entry's number, so she keeps it when that entry is amended.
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
    context.emit(CharacterJoined(**context.stamp(), joined=id))


def edit(context: DecisionContext, command: commands.Edit) -> None:
    character = context.living(command.character)
    name, sheet = command.name or character.name, character.sheet.replace(**command.traits)
    _check(context, character.id, name, sheet)
    track, lifted = character.track.resize(sheet.health)
    willpower = min(character.willpower, sheet.willpower)
    context.emit(
        SheetEdited(
            **context.on(character.id), name=name, sheet=sheet, track=track, willpower=willpower
        )
    )
    damage.die_if_fatal(context, character.id)
    for type in WORST_FIRST:
        if lifted.of(type) and not context[character.id].dead:
            damage.land(context, character.id, lifted.of(type), type, "lowered-health")


def _check(context: DecisionContext, id: int, name: str, sheet: Sheet) -> None:
    for other in context.state.characters.values():
        if other.id != id and casefolded(other.name) == casefolded(name):
            raise Refused(
                f"There is already a character named {other.name}.",
                "Choose another name, or change that sheet with `woundbook edit`.",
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
            "Spend less, or record what was regained with `woundbook willpower --gain`.",
        )


def change_willpower(context: DecisionContext, id: int, by: int) -> None:
    character = context[id]
    willpower = min(character.willpower + by, character.sheet.willpower)
    context.emit(
        WillpowerChanged(**context.on(id), by=willpower - character.willpower, willpower=willpower)
    )
