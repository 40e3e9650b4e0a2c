"""Adding and editing characters, and their Willpower."""

import re
from dataclasses import replace
from itertools import count, islice
from typing import Annotated, Self

from pydantic import Field
from pydantic_core import PydanticCustomError

from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.character import Character, HealingMode, Role, character_id
from ledger.domain.commands import Amount, CharacterCommand, CombinableCommand, GameCommand
from ledger.domain.context import DecisionContext
from ledger.domain.events.campaign import CharacterJoined
from ledger.domain.events.character import (
    ArmorChanged,
    CharacterAdded,
    FormChanged,
    HealingModeChanged,
    RoleChanged,
    SheetEdited,
)
from ledger.domain.procedures import conditions, damage
from ledger.domain.state import CampaignState
from ledger.domain.syntax import Parameter, number, switch
from ledger.domain.text import LONGEST_NAME, Name, casefolded, hyphenated, titled, visible_part
from ledger.errors import Refused
from ledger.rules.armor import ARMOR, NO_ARMOR, Armor
from ledger.rules.creatures import CREATURES
from ledger.rules.creatures.creature import Creature
from ledger.rules.model import added, between, one_of
from ledger.rules.sheet import (
    TRAITS,
    Attribute,
    ExtraHealth,
    IronStamina,
    PrimalUrge,
    QuickHealer,
    Sheet,
    Size,
    Skill,
)
from ledger.rules.tables import DYING, IRON_STAMINA_NEEDS, POISONED, QUICK_HEALER_STAMINA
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
    CREATURES,
    "KIND",
    "--healing",
    f"{', '.join(CREATURES)}. Manual has no healing rolls, and a full track is not Dying.",
)
ARMOR_OPTION = Parameter(
    "armor", "ARMOR", "--armor", f"General/ballistic, such as 1/3, or {', '.join(ARMOR)}."
)


_SHAPES = [shape for creature in CREATURES.values() for shape in creature.shapes]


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
    armor: Annotated[Armor, ARMOR_OPTION] = added(NO_ARMOR)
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
        sheet = _checked_sheet(self.name, self.sheet, CREATURES[self.healing])
        names = _new_names(context, self)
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
            set_role(context, id, self.role)
            _set_healing_mode(context, id, self.healing)
            _set_armor(context, id, self.armor)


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
    primal_urge: Annotated[PrimalUrge | None, _option_of("primal_urge")] = added(None)
    name: Annotated[Name | None, Parameter("text", "NEW", "--name", "A new name.")] = None
    role: Annotated[Role | None, ROLES] = added(None)
    healing: Annotated[HealingMode | None, HEALING] = added(None)
    armor: Annotated[Armor | None, ARMOR_OPTION] = added(None)

    @property
    def traits(self) -> dict[str, int]:
        return {key: dots for key, dots in self if key in TRAITS and dots is not None}

    def check_input(self) -> None:
        if not (self.name or self.traits or self.role or self.healing or self.armor is not None):
            raise PydanticCustomError("empty-edit", "say what to change: a trait, or the name")

    def decide(self, context: DecisionContext) -> None:
        only_role = not (self.name or self.traits or self.healing) and self.armor is None
        character = (context.present if only_role else context.living)(self.character)
        id, name, mode = character.id, self.name or character.name, self.healing
        creature = CREATURES[mode or character.healing_mode]
        if name != character.name:
            _check_name(context, name, id)
        sheet = _own_sheet(character)
        if creature is not character.creature and (power := character.creature.power):
            sheet = sheet.replace(**{power: 0})
        sheet = _checked_sheet(name, sheet.replace(**self.traits), creature)
        form = character.form if character.form in creature.shapes else None
        set_role(context, id, self.role or character.role)
        _set_healing_mode(context, id, mode or character.healing_mode)
        _set_armor(context, id, character.armor if self.armor is None else self.armor)
        if self.name or self.traits or (sheet, form) != (_own_sheet(character), character.form):
            _change_sheet(context, context[id], name, sheet, form)


class ChangeForm(CharacterCommand, topic="form.v1", verb="form"):
    """Changes a character's `shape`, and with it the traits and Health."""

    shape: Annotated[str, one_of(_SHAPES), Parameter(_SHAPES, "SHAPE")]

    def decide(self, context: DecisionContext) -> None:
        character = context.living(self.character)
        name, shapes = character.name, character.creature.shapes
        if self.shape not in shapes:
            raise Refused(
                f"{name} is {character.creature.title}, and has no shape {self.shape}.",
                "Edit the kind of healing first.",
                "no-shape",
            )
        form = None if self.shape == next(iter(shapes)) else self.shape
        if form == character.form:
            raise Refused(f"{name} is in {self.shape} already.", "Name another shape.")
        _change_sheet(context, character, name, _own_sheet(character), form)


class Retire(CombinableCommand, topic="retire.v1", verb="retire"):
    """Takes a character out of play. The rules still run, and an Edit of the role reverses it."""

    def decide(self, context: DecisionContext) -> None:
        set_role(context, context.present(self.character).id, "retired")


def _new_names(context: DecisionContext, command: Add) -> list[str]:
    if command.count is None:
        return [command.name]
    # A correction can give one of these names to someone else. Then its number is skipped.
    taken = {casefolded(character.name) for character in context.state.everyone()}
    numbered = (f"{command.prefix}{number}" for number in count(command.first_number or 1))
    return list(islice((name for name in numbered if casefolded(name) not in taken), command.count))


def _own_sheet(character: Character) -> Sheet:
    """Without what the present shape adds."""
    return character.sheet.plus(character.creature.shapes.get(character.form or "", {}), -1)


def _change_sheet(
    context: DecisionContext, character: Character, name: str, own: Sheet, form: str | None
) -> None:
    sheet = own.plus(character.creature.shapes[form]) if form else own
    id, (track, excess) = character.id, character.track.resize(sheet.health)
    willpower = min(character.willpower, sheet.willpower)
    edited = SheetEdited(**context.on(id), name=name, sheet=sheet, track=track, willpower=willpower)
    context.emit(edited if form == character.form else FormChanged(**dict(edited), form=form))
    damage.die_if_fatal(context, id)
    damage.wake_if_cleared(context, id, character.track.full)
    for type in WORST_FIRST:
        if excess.of(type) and not context[id].dead:
            damage.take(context, id, excess.of(type), type, "lowered-health")


def set_role(context: DecisionContext, id: int, role: Role) -> None:
    if role != context[id].role:
        context.emit(RoleChanged(**context.on(id), role=role))


def _set_healing_mode(context: DecisionContext, id: int, mode: HealingMode) -> None:
    if mode == context[id].healing_mode:
        return
    context.emit(HealingModeChanged(**context.on(id), mode=mode))
    if CREATURES[mode].resists_poison:
        conditions.resolve(context, id, POISONED, "immune")
    if not CREATURES[mode].living:
        conditions.resolve(context, id, DYING, "immune")
        damage.collapse_if_full(context, id)


def _set_armor(context: DecisionContext, id: int, armor: Armor) -> None:
    if armor != context[id].armor:
        context.emit(ArmorChanged(**context.on(id), armor=armor))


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


def _checked_sheet(name: str, sheet: Sheet, creature: Creature) -> Sheet:
    """Refuses what the sheet may not have, and gives the creature's power its first dot."""
    for kind, other in CREATURES.items():
        if other.power and other.power != creature.power and sheet.dots(other.power):
            raise Refused(
                f"Only {other.title} has {titled(other.power)}, and {name} is {creature.title}.",
                f"Leave it out, or make the healing {kind}.",
            )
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
    power = creature.power
    return sheet.replace(**{power: 1}) if power and not sheet.dots(power) else sheet
