"""Adding and editing characters, and their Willpower."""

import re
from dataclasses import replace
from itertools import count, islice
from typing import Annotated, Self, get_args

from pydantic import Field
from pydantic_core import PydanticCustomError

from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.character import Character, HealingMode, Role, character_id
from ledger.domain.commands import Amount, CharacterCommand, CombinableCommand, GameCommand
from ledger.domain.context import DecisionContext
from ledger.domain.events.campaign import CharacterJoined
from ledger.domain.events.character import (
    CharacterAdded,
    HealingModeChanged,
    RoleChanged,
    SheetEdited,
)
from ledger.domain.procedures import damage
from ledger.domain.state import CampaignState
from ledger.domain.syntax import Parameter, number, switch
from ledger.domain.text import LONGEST_NAME, Name, casefolded, hyphenated, visible_part
from ledger.errors import Refused
from ledger.rules.model import added, between
from ledger.rules.sheet import (
    TRAITS,
    Attribute,
    ExtraHealth,
    IronStamina,
    QuickHealer,
    Sheet,
    Size,
    Skill,
)
from ledger.rules.tables import IRON_STAMINA_NEEDS, QUICK_HEALER_STAMINA
from ledger.rules.track import WORST_FIRST, Track

TRAIT_OPTIONS = tuple(
    number(
        " ".join(f"--{hyphenated(name)}" for name in (trait.name, trait.short) if name),
        f"{trait.allowed}. It starts at {trait.default}.",
        field=trait.name,
    )
    for trait in TRAITS.values()
)
ROLES = (
    switch("--pc", "A player character, as each is at first.", "pc"),
    switch("--npc", "An NPC, who never stops the clock or causes a question.", "npc"),
    switch("--retired", "Out of play, and off the board.", "retired"),
)
HEALING = Parameter(
    get_args(HealingMode),
    "MODE",
    "--healing",
    "natural, as at first, or manual: no healing rolls, and a full track does not start Dying.",
)


def _option_of(trait: str) -> Parameter:
    return next(replace(each, field="") for each in TRAIT_OPTIONS if each.field == trait)


class Add(GameCommand, topic="add.v1", verb="add"):
    """Adds a character, unhurt and with full Willpower.

    count: add this many alike, each with a number after the name.
    first_number: the first of those numbers. The default is the one after the highest in use.
    """

    name: Annotated[Name, Parameter("text", "NAME")]
    sheet: Annotated[Sheet, TRAIT_OPTIONS] = Field(default_factory=Sheet)
    count: Annotated[
        Amount | None, number("--count", "Add this many, numbered: Thug1, Thug2 and so on.")
    ] = added(None)
    role: Annotated[Role, ROLES] = added("pc")
    healing: Annotated[HealingMode, HEALING] = added("natural")
    first_number: Annotated[int, between(1, 10**6)] | None = added(None)

    def check_input(self) -> None:
        if self.count is None and self.first_number is not None:
            raise ValueError("a first number needs a count")
        if self.count and len(self.name) > (longest := LONGEST_NAME - 8):
            raise ValueError(f"a name that gets a number must have at most {longest} characters")

    @property
    def prefix(self) -> str:
        """What comes before each number: Thug for Thug1, and Unit 7- for Unit 7-1."""
        return f"{self.name}-" if self.name[-1:].isdigit() else self.name

    def in_state(self, state: CampaignState) -> Self:
        if self.count is None or self.first_number:
            return self
        numbered = re.compile(re.escape(casefolded(self.prefix)) + "([0-9]{1,5})")
        matches = (numbered.fullmatch(casefolded(other.name)) for other in state.everyone())
        return self.replace(first_number=1 + max((int(m[1]) for m in matches if m), default=0))

    def decide(self, context: DecisionContext) -> None:
        sheet, names = self.sheet, _new_names(context, self)
        _check_sheet(self.name, sheet)
        for name in names:
            _check_name(context, name)
        if len(context.state.characters) + len(names) > MOST_CHARACTERS:
            raise Refused(
                f"A campaign holds {MOST_CHARACTERS} characters at most.",
                "Start another for the rest.",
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
            _set_role(context, id, self.role)
            _set_healing_mode(context, id, self.healing)


class Edit(CharacterCommand, topic="edit.v1", verb="edit"):
    """Changes whatever is given, and leaves the rest."""

    stamina: Annotated[Attribute | None, _option_of("stamina")] = None
    dexterity: Annotated[Attribute | None, _option_of("dexterity")] = None
    wits: Annotated[Attribute | None, _option_of("wits")] = None
    intelligence: Annotated[Attribute | None, _option_of("intelligence")] = None
    resolve: Annotated[Attribute | None, _option_of("resolve")] = None
    composure: Annotated[Attribute | None, _option_of("composure")] = None
    medicine: Annotated[Skill | None, _option_of("medicine")] = None
    size: Annotated[Size | None, _option_of("size")] = None
    extra_health: Annotated[ExtraHealth | None, _option_of("extra_health")] = None
    quick_healer: Annotated[QuickHealer | None, _option_of("quick_healer")] = None
    iron_stamina: Annotated[IronStamina | None, _option_of("iron_stamina")] = added(None)
    name: Annotated[Name | None, Parameter("text", "NEW", "--name", "A new name.")] = None
    role: Annotated[Role | None, ROLES] = added(None)
    healing: Annotated[HealingMode | None, HEALING] = added(None)

    @property
    def traits(self) -> dict[str, int]:
        return {key: dots for key, dots in self if key in TRAITS and dots is not None}

    def check_input(self) -> None:
        if not (self.name or self.traits or self.role or self.healing):
            raise PydanticCustomError("empty-edit", "say what to change: a trait, or the name")

    def decide(self, context: DecisionContext) -> None:
        changes_sheet = bool(self.name or self.traits)
        only_role = not (changes_sheet or self.healing)  # the dead can retire, or become NPCs
        character = (context.present if only_role else context.living)(self.character)
        name, sheet = self.name or character.name, character.sheet.replace(**self.traits)
        if name != character.name:
            _check_name(context, name, character.id)
        _check_sheet(name, sheet)
        _set_role(context, character.id, self.role or character.role)
        _set_healing_mode(context, character.id, self.healing or character.healing_mode)
        if changes_sheet:
            _change_sheet(context, character, name, sheet)


class Retire(CombinableCommand, topic="retire.v1", verb="retire"):
    """Takes a character out of play. The rules still run, and an Edit of the role reverses it."""

    def decide(self, context: DecisionContext) -> None:
        _set_role(context, context.present(self.character).id, "retired")


def _new_names(context: DecisionContext, command: Add) -> list[str]:
    if command.count is None:
        return [command.name]
    # A correction can give one of these names to someone else. Then its number is skipped.
    taken = {casefolded(character.name) for character in context.state.everyone()}
    numbered = (f"{command.prefix}{number}" for number in count(command.first_number or 1))
    return list(islice((name for name in numbered if casefolded(name) not in taken), command.count))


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
