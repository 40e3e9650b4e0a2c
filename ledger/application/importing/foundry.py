"""An actor exported from Foundry VTT's Chronicles of Darkness system (`mta`)."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from reprlib import repr as shown

from pydantic import ValidationError

from ledger.application.importing.character import ImportedCharacter, ImportedFile, label_key
from ledger.domain.commands import AddCondition
from ledger.errors import Invalid
from ledger.rules.sheet import TRAITS
from ledger.rules.tables import FRUSTRATED, POISON_DAMAGE
from ledger.rules.track import WORST_FIRST

ATTRIBUTES = {
    "stamina": "attributes_physical",
    "dexterity": "attributes_physical",
    "wits": "attributes_mental",
    "intelligence": "attributes_mental",
    "resolve": "attributes_mental",
    "composure": "attributes_social",
}
BOXES_LEFT = ("max", "aggravated", "lethal", "value")  # each is the one before, less one type
MOST_ITEMS = 2000
_POISONED = re.compile(r"poisoned(?:-?[(\[:].*)?|\W*(?:(?:poisoned|poison|moderate|grave)\W*){2}")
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
    _read_traits(actor, character)
    _read_willpower(actor, character)
    _read_wounds(actor, character)
    for item in _items(actor, character):
        _read_item(item, character, file)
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


def _read_willpower(actor: Document, character: ImportedCharacter) -> None:
    left, most = actor.number("willpower.value"), character.sheet.willpower
    if left is None:
        return
    stated = f"{actor.label('willpower.value')} is {left}"
    if left < 0:
        character.add_error(f"{stated}, which is below 0.", _EXPORT_AGAIN)
    elif left > most:
        character.add_warning(f"{stated}, but Resolve + Composure is {most}, so that is used.")
    else:
        character.willpower_spent = most - left


def _read_wounds(actor: Document, character: ImportedCharacter) -> None:
    dreaming = actor.get("isDreaming")
    if dreaming not in (True, "true", False, "false", None):
        character.add_error(f"{actor.label('isDreaming')} is {shown(dreaming)}, not true or false.")
        return
    track = "dream_health" if dreaming in (True, "true") else "health"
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
            f"{actor.label(track)}.max is {left[0]}, but Stamina + Size is {health}, so that is "
            "used.",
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


def _read_item(item: Document, character: ImportedCharacter, file: ImportedFile) -> None:
    if not item.type:
        character.add_error(f"{item.path}type is missing, or not a word.", _EXPORT_AGAIN)
        return
    if item.type not in ("merit", "condition", "tilt"):
        file.ignored[f"{item.type} items"] = None
        return
    name = item.json.get("name")
    try:
        key = AddCondition.model_validate({"character": 0, "condition": name}).condition
    except ValidationError:
        character.add_error(f"{item.path}name is {shown(name)}, not a line of 1 to 80 characters.")
        return
    words = re.findall(r"[^\W\d]+", key)  # without the dots or brackets in "Poisoned (Grave)"
    if item.type != "merit":
        if _POISONED.fullmatch(key):
            _read_poison(str(name), words, character)
        elif key == FRUSTRATED or key not in character.conditions:
            character.conditions.append(key)
    elif label_key("".join(words)) != "quickhealer":
        file.ignored[str(name)] = None
    elif "quick_healer" in character.traits:
        character.add_error("The Quick Healer Merit is there twice.", _EXPORT_AGAIN)
    else:
        label = f"Quick Healer ({item.label('rating')})"
        character.set_trait("quick_healer", label, item.number("rating"))


def _read_poison(name: str, words: list[str], character: ImportedCharacter) -> None:
    severities = [severity for severity in POISON_DAMAGE if severity in words]
    if character.poison:
        character.add_warning(f"{shown(name)} was left out: one poison is tracked at a time.")
    elif len(severities) == 1:
        [character.poison] = severities
    else:
        warning = f"{shown(name)} does not say moderate or grave, so it was left out."
        character.add_warning(warning, "poison")
