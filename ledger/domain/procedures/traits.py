"""Which traits a sheet may have, and what a change of them does to Health and Willpower."""

from collections.abc import Mapping

from ledger.domain.character import Character
from ledger.domain.events.character import FormChanged, SheetEdited
from ledger.domain.procedures import damage
from ledger.domain.state import DecisionContext
from ledger.domain.text import titled
from ledger.errors import Refused
from ledger.rules.creatures import CREATURES
from ledger.rules.creatures.creature import Creature
from ledger.rules.sheet import Sheet
from ledger.rules.tables import IRON_STAMINA_NEEDS, QUICK_HEALER_STAMINA
from ledger.rules.track import WORST_FIRST


def own_sheet(character: Character) -> Sheet:
    """Without what the present shape adds."""
    return character.sheet.plus(character.creature.shapes.get(character.form or "", {}), -1)


def change(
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


def checked(name: str, sheet: Sheet, given: Mapping[str, int], creature: Creature) -> Sheet:
    """The sheet with the `given` traits, and a dot at least in the creature's power.

    The power of a kind that the character was before stays on the sheet, with no effect.
    """
    sheet, power = sheet.replace(**given), creature.power
    if power and given.get(power) == 0:
        raise Refused(f"{name} is {creature.title}, so has {titled(power)}.", "Give 1 or more.")
    for kind, other in CREATURES.items():
        if other.power and other.power != power and given.get(other.power):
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
    return sheet.replace(**{power: 1}) if power and not sheet.dots(power) else sheet
