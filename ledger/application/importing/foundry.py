"""An actor exported from Foundry VTT's Chronicles of Darkness system (`mta`)."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from reprlib import repr as shown

from ledger.application.importing.character import (
    ImportedCharacter,
    ImportedFile,
    condition_key,
    label_key,
)
from ledger.domain.text import titled
from ledger.errors import Invalid
from ledger.rules.sheet import TRAITS
from ledger.rules.track import WORST_FIRST

ATTRIBUTES = {
    "stamina": "attributes_physical",
    "dexterity": "attributes_physical",
    "wits": "attributes_mental",
    "intelligence": "attributes_mental",
    "resolve": "attributes_mental",
    "composure": "attributes_social",
}
# An item's effect names the field that it changes.
EFFECTS = {f"{group}.{trait}": trait for trait, group in ATTRIBUTES.items()} | {
    "skills_mental.medicine": "medicine",
    "derivedTraits.size": "size",
    "derivedTraits.health": "health",
}
MERITS = {label_key(trait): trait for trait in ("quick_healer", "iron_stamina")}
BOXES_LEFT = ("max", "aggravated", "lethal", "value")  # each is the one before, less one type
MOST_ITEMS = 2000
_EXPORT_AGAIN = "Correct the sheet in Foundry, and use Export Data on the actor again."


@dataclass
class Document:
    """An actor or one of its items. A bad field adds an error, with its path, to `character`."""

    json: Mapping[str, object]
    character: ImportedCharacter
    path: str = ""

    @property
    def type(self) -> str | None:
        return label_key(word[:80]) if isinstance(word := self.json.get("type"), str) else None

    @property
    def root(self) -> str:
        """The key that holds the game system's fields. Older exports call it `data`."""
        return "data" if "data" in self.json and "system" not in self.json else "system"

    def label(self, path: str) -> str:
        return f"{self.path}{self.root}.{path}"

    def get(self, path: str) -> object:
        value: object = self.json
        for key in (self.root, *path.split(".")):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def number(self, path: str) -> int | None:
        if (value := self.get(path)) is None:
            self.character.add_error(f"{self.label(path)} is missing.", _EXPORT_AGAIN)
            return None
        return self.character.read_number(self.label(path), value)

    def flag(self, path: str) -> bool:
        value = self.get(path)
        word = value.strip().lower() if isinstance(value, str) else value
        if word not in (True, "true", False, "false", "", None):
            self.character.add_error(f"{self.label(path)} is {shown(value)}, not true or false.")
        return word in (True, "true")


def read_actor(text: str, file: ImportedFile) -> ImportedCharacter:
    character = ImportedCharacter(file.path)
    actor = Document(_parse(text), character)
    if not any(map(actor.get, ATTRIBUTES.values())):
        raise Invalid(
            f"It has no {actor.label('attributes_physical')}, and its type is {shown(actor.type)}.",
            "Only an actor with Attributes, from the Chronicles of Darkness system, can be read. "
            "Add any other by hand.",
        )
    character.set_name(actor.json.get("name"))
    _check_kind(actor, character)
    _read_traits(actor, character)
    effects = Counter[str]()
    for item in _items(actor, character):
        unread, added = _read_item(item, character), _read_effects(item, character, file)
        effects.update(added)
        if unread and not added:
            file.ignored[unread] = None
    _apply_effects(actor, effects, character)
    _read_willpower(actor, character)
    _read_wounds(actor, character)
    if character.traits.get("iron_stamina"):
        without = replace(character, traits=character.traits | {"iron_stamina": 0})
        character.alternatives = [(without, "Iron Stamina")]
    return character


def _parse(text: str) -> Mapping[str, object]:
    hint = "Use Export Data on one actor, and import that file as it is."
    try:
        actor = json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"It is not JSON from line {error.lineno}, column {error.colno}: {error.msg}."
        raise Invalid(cause, hint) from None
    except (RecursionError, ValueError):
        raise Invalid("It nests too deeply, or holds an enormous number.", hint) from None
    if not isinstance(actor, dict):
        raise Invalid("It is JSON, but not one actor.", hint)
    return actor


def _check_kind(actor: Document, character: ImportedCharacter) -> None:
    kind = actor.get("characterType")
    if kind and label_key(str(kind)[:80]) != "mortal":
        warning = f"The character type is {shown(kind)}, and these healing rules are for mortals."
        character.add_warning(warning, "not-mortal")


def _read_traits(actor: Document, character: ImportedCharacter) -> None:
    paths = {trait: f"{group}.{trait}.value" for trait, group in ATTRIBUTES.items()}
    if actor.type == "character":
        paths["medicine"] = "skills_mental.medicine.value"
    else:
        character.add_warning(
            f"The type is {shown(actor.type)}, which has no Skills, so Medicine is 0."
        )
    for trait, path in paths.items():
        character.set_trait(trait, actor.label(path), actor.number(path))
    base, path = TRAITS["size"].default, "derivedTraits.size.mod"
    if (mod := actor.number(path)) is not None:
        character.set_trait("size", f"Size ({base} + {actor.label(path)})", base + mod)


def _read_effects(item: Document, character: ImportedCharacter, file: ImportedFile) -> Counter[str]:
    """What an item that is in use adds to each trait, and to Health."""
    added, effects = Counter[str](), item.get("effects")
    if not (effects and (item.flag("effectsActive") or item.flag("equipped"))):
        return added
    if isinstance(effects, dict):  # Foundry's forms can save a list as {"0": ..., "1": ...}
        effects = list(effects.values())
    if not isinstance(effects, list) or not all(isinstance(effect, dict) for effect in effects):
        character.add_error(f"{item.label('effects')} is not a list of effects.", _EXPORT_AGAIN)
        return added
    source = str(item.json.get("name") or item.type)[:80]
    for index, effect in enumerate(effects):
        target, label = str(effect.get("name")).strip(), item.label(f"effects[{index}].value")
        if target not in EFFECTS:
            file.ignored[f"the effect of {source} on {target[:80]}"] = None
        elif dots := character.read_number(label, effect.get("value")):
            added[EFFECTS[target]] += dots
            character.notes.append(f"{source} gives {titled(EFFECTS[target])} {dots:+}.")
    return added


def _apply_effects(actor: Document, effects: Counter[str], character: ImportedCharacter) -> None:
    """Changes the traits, and then gives the Health that Foundry works out from them."""
    sheet, path = character.sheet, "derivedTraits.health.mod"
    mod = 0 if actor.get(path) is None else actor.number(path) or 0
    health = sheet.health + mod + sum(effects[key] for key in ("stamina", "size", "health"))
    for trait in filter(effects.get, TRAITS):
        dots, values = sheet.dots(trait) + effects[trait], TRAITS[trait].values
        character.traits[trait] = used = min(max(dots, values[0]), values[-1])
        if used != dots:
            character.add_warning(f"Effects make {titled(trait)} {dots}, so {used} is used.")
    if (extra := health - character.sheet.health) in TRAITS["extra_health"].values:
        character.traits["extra_health"] = extra
    else:
        character.set_health("Health, with its modifier and effects,", health)


def _read_willpower(actor: Document, character: ImportedCharacter) -> None:
    left = actor.number("willpower.value")
    character.set_willpower(actor.label("willpower.value"), left)
    if left == 0:
        warning = "Willpower is 0, which is also what Foundry gives a new actor."
        character.add_warning(warning, "no-willpower")


def _read_wounds(actor: Document, character: ImportedCharacter) -> None:
    track = "dream_health" if actor.flag("isDreaming") else "health"
    if track != "health":
        character.add_warning(f"The actor is dreaming, so the wounds are {actor.label(track)}.")
    left = [n for key in BOXES_LEFT if (n := actor.number(f"{track}.{key}")) is not None]
    if len(left) < len(BOXES_LEFT):
        return
    if left != sorted(left, reverse=True) or left[-1] < 0:
        found = ", ".join(f"{key} {n}" for key, n in zip(BOXES_LEFT, left, strict=True))
        character.add_error(
            f"{actor.label(track)} has {found}. These count boxes left, so none can be below 0 "
            "or above the one before.",
            _EXPORT_AGAIN,
        )
        return
    for type, (before, after) in zip(WORST_FIRST, pairwise(left), strict=True):
        character.set_wounds(type, actor.label(track), before - after)
    if left[0] != (health := character.sheet.health):
        character.add_warning(
            f"{actor.label(track)}.max is {left[0]}, but Stamina + Size is {health}, counting "
            "modifiers and effects, so that is used.",
            "health",
        )


def _items(actor: Document, character: ImportedCharacter) -> list[Document]:
    items = actor.json.get("items")
    if items is None:
        character.add_warning("items is missing, so no Merit, Condition or Tilt was read.")
    elif not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        character.add_error("items is not a list of items.", _EXPORT_AGAIN)
    elif len(items) > MOST_ITEMS:
        character.add_error(f"items holds more than the limit of {MOST_ITEMS:,}.", _EXPORT_AGAIN)
    else:
        return [Document(item, character, f"items[{index}].") for index, item in enumerate(items)]
    return []


def _read_item(item: Document, character: ImportedCharacter) -> str | None:
    """Reads a Merit, Condition or Tilt. Gives a label for any other item."""
    if not item.type:
        character.add_error(f"{item.path}type is missing, or not a word.", _EXPORT_AGAIN)
        return None
    if item.type not in ("merit", "condition", "tilt"):
        return f"{item.type} items"
    name = item.json.get("name")
    if (key := condition_key(name)) is None:
        character.add_error(f"{item.path}name is {shown(name)}, not a line of 1 to 80 characters.")
    elif item.type != "merit":
        character.add_condition(str(name), key)
    elif not (trait := MERITS.get(re.sub(r"[\W\d]", "", key))):  # also "Quick Healer (••)"
        return str(name)
    elif trait in character.traits:
        character.add_error(f"The {titled(trait)} Merit is there twice.", _EXPORT_AGAIN)
    else:
        label = f"{titled(trait)} ({item.label('rating')})"
        character.set_trait(trait, label, item.number("rating"))
    return None
