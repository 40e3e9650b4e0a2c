"""Adding and editing characters, and their Willpower."""

from itertools import count, islice

from ledger.domain import commands
from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.character import Character, HealingMode, Role, character_id
from ledger.domain.context import DecisionContext
from ledger.domain.events.campaign import CharacterJoined
from ledger.domain.events.character import (
    CharacterAdded,
    HealingModeChanged,
    RoleChanged,
    SheetEdited,
    WillpowerChanged,
)
from ledger.domain.procedures import damage
from ledger.domain.text import casefolded, visible_part
from ledger.errors import Refused
from ledger.rules.sheet import Sheet
from ledger.rules.tables import IRON_STAMINA_NEEDS, QUICK_HEALER_STAMINA
from ledger.rules.track import WORST_FIRST, Track


def add(context: DecisionContext, command: commands.Add) -> None:
    sheet, names = command.sheet, _new_names(context, command)
    _check_sheet(command.name, sheet)
    for name in names:
        _check_name(context, name)
    if len(context.state.characters) + len(names) > MOST_CHARACTERS:
        raise Refused(
            f"A campaign holds {MOST_CHARACTERS} characters at most.", "Start another for the rest."
        )
    for index, name in enumerate(names):
        id = character_id(context.entry, index)
        context.emit(
            CharacterAdded(
                **context.on(id),
                name=name,
                sheet=sheet,
                track=Track(sheet.health),
                willpower=sheet.willpower,
                activity="light",
            )
        )
        context.emit(CharacterJoined(**context.on_campaign(), joined=id))
        _set_role(context, id, command.role)
        _set_healing_mode(context, id, command.healing)


def _new_names(context: DecisionContext, command: commands.Add) -> list[str]:
    if command.count is None:
        return [command.name]
    # A correction can give one of these names to someone else. Then its number is skipped.
    taken = {casefolded(character.name) for character in context.state.everyone()}
    numbered = (f"{command.prefix}{number}" for number in count(command.first_number or 1))
    return list(islice((name for name in numbered if casefolded(name) not in taken), command.count))


def edit(context: DecisionContext, command: commands.Edit) -> None:
    changes_sheet = bool(command.name or command.traits)
    only_role = not (changes_sheet or command.healing)  # the dead can retire, or become NPCs
    character = (context.present if only_role else context.living)(command.character)
    name, sheet = command.name or character.name, character.sheet.replace(**command.traits)
    if name != character.name:
        _check_name(context, name, character.id)
    _check_sheet(name, sheet)
    _set_role(context, character.id, command.role or character.role)
    _set_healing_mode(context, character.id, command.healing or character.healing_mode)
    if changes_sheet:
        _change_sheet(context, character, name, sheet)


def _change_sheet(context: DecisionContext, character: Character, name: str, sheet: Sheet) -> None:
    id, (track, excess) = character.id, character.track.resize(sheet.health)
    willpower = min(character.willpower, sheet.willpower)
    context.emit(
        SheetEdited(**context.on(id), name=name, sheet=sheet, track=track, willpower=willpower)
    )
    damage.die_if_fatal(context, id)
    for type in WORST_FIRST:
        if excess.of(type) and not context[id].dead:
            damage.take(context, id, excess.of(type), type, "lowered-health")


def retire(context: DecisionContext, command: commands.Retire) -> None:
    _set_role(context, context.present(command.character).id, "retired")


def _set_role(context: DecisionContext, id: int, role: Role) -> None:
    if role != context[id].role:
        context.emit(RoleChanged(**context.on(id), role=role))


def _set_healing_mode(context: DecisionContext, id: int, mode: HealingMode) -> None:
    if mode != context[id].healing_mode:
        context.emit(HealingModeChanged(**context.on(id), mode=mode))


def _check_name(context: DecisionContext, name: str, id: int | None = None) -> None:
    # Stored names may differ only by invisible characters. New ones may not.
    key = visible_part if context.is_new else casefolded
    wanted = key(name)
    for other in context.state.characters.values():
        if other.id != id and key(other.name) == wanted:
            raise Refused(
                f"There is already a character named {other.name}.",
                "Choose another name, or edit that character.",
                "name-taken",
            )


def _check_sheet(name: str, sheet: Sheet) -> None:
    if sheet.quick_healer and sheet.stamina < QUICK_HEALER_STAMINA:
        raise Refused(
            f"Quick Healer needs Stamina {QUICK_HEALER_STAMINA}; {name} has {sheet.stamina}.",
            "Raise Stamina, or set Quick Healer to 0.",
        )
    if sheet.iron_stamina and max(sheet.stamina, sheet.resolve) < IRON_STAMINA_NEEDS:
        raise Refused(
            f"Iron Stamina needs Stamina {IRON_STAMINA_NEEDS} or Resolve {IRON_STAMINA_NEEDS}; "
            f"{name} has {sheet.stamina} and {sheet.resolve}.",
            "Raise one of them, or set Iron Stamina to 0.",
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
