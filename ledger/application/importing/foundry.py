"""An actor exported from Foundry VTT's Chronicles of Darkness system (`mta`)."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from reprlib import repr as shown
from typing import Any

from pydantic import ValidationError

from ledger.application.importing.cells import letters
from ledger.application.importing.imported_character import ImportedCharacter, ImportedFile
from ledger.domain.commands import AddCondition
from ledger.errors import Invalid
from ledger.rules.tables import FRUSTRATED, POISON_DAMAGE
from ledger.rules.track import WORST_FIRST
from projections.command_text import quoted

ATTRIBUTES = {
    "stamina": "attributes_physical",
    "dexterity": "attributes_physical",
    "wits": "attributes_mental",
    "intelligence": "attributes_mental",
    "resolve": "attributes_mental",
    "composure": "attributes_social",
}
BASE_SIZE = 5
BOXES_LEFT = ("max", "aggravated", "lethal", "value")  # each is the one before, less one type
MOST_ITEMS = 2000
_POISONED = re.compile(r"poisoned(?:-?[(\[:].*)?|\W*(?:(?:poisoned|poison|moderate|grave)\W*){2}")
_EXPORT_AGAIN = "Correct the sheet in Foundry, and use Export Data on the actor again."


class Document:
    """An actor or an item. A field that is missing or odd becomes a fault that gives its path."""

    def __init__(self, json: dict[str, Any], imported: ImportedCharacter, path: str = "") -> None:
        self.json, self.imported, self.path = json, imported, path
        self.root = "data" if "data" in json and "system" not in json else "system"
        self.kind = letters(kind[:80]) if isinstance(kind := json.get("type"), str) else None

    def label(self, path: str) -> str:
        return f"{self.path}{self.root}.{path}"

    def get(self, path: str) -> Any:
        value: Any = self.json
        for key in (self.root, *path.split(".")):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def number(self, path: str) -> int | None:
        if (value := self.get(path)) is None:
            self.imported.add_error(f"{self.label(path)} is missing.", _EXPORT_AGAIN)
            return None
        return self.imported.number(self.label(path), value)

    def rate(self, trait: str, path: str) -> None:
        self.imported.rate(trait, self.label(path), self.number(path))


def read_actor(text: str, source: ImportedFile) -> Iterator[ImportedCharacter]:
    imported = ImportedCharacter(source.file)
    actor = Document(_parsed(text), imported)
    if not any(map(actor.get, ATTRIBUTES.values())):
        raise Invalid(
            f"It has no {actor.label('attributes_physical')}, and its type is {shown(actor.kind)}.",
            "Only an actor with Attributes, from the Chronicles of Darkness system, can be read. "
            "Bring in any other with `woundbook add`.",
        )
    imported.call(actor.json.get("name"))
    for trait, group in ATTRIBUTES.items():
        actor.rate(trait, f"{group}.{trait}.value")
    if actor.kind == "character":
        actor.rate("medicine", "skills_mental.medicine.value")
    else:
        imported.warnings.append(
            f"The type is {shown(actor.kind)}, which has no Skills, so Medicine is 0."
        )
    if (mod := actor.number(path := "derivedTraits.size.mod")) is not None:
        imported.rate("size", f"Size ({BASE_SIZE} + {actor.label(path)})", BASE_SIZE + mod)
    _read_willpower(actor, imported)
    _read_wounds(actor, imported)
    _read_items(actor.json.get("items"), imported, source)
    yield imported


def _parsed(text: str) -> dict[str, Any]:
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


def _read_willpower(actor: Document, imported: ImportedCharacter) -> None:
    left, most = actor.number("willpower.value"), imported.sheet.willpower
    if left is None:
        return
    stated = f"{actor.label('willpower.value')} is {left}"
    if left < 0:
        imported.add_error(f"{stated}, which is below 0.", _EXPORT_AGAIN)
    elif left > most:
        imported.warnings.append(f"{stated}, but Resolve + Composure is {most}, so that is used.")
    else:
        imported.spent = most - left


def _read_wounds(actor: Document, imported: ImportedCharacter) -> None:
    dreaming = actor.get("isDreaming")
    if dreaming not in (True, "true", False, "false", None):
        imported.add_error(f"{actor.label('isDreaming')} is {shown(dreaming)}, not true or false.")
        return
    track = "dream_health" if dreaming in (True, "true") else "health"
    if track != "health":
        imported.warnings.append(f"The actor is dreaming, so the wounds are {actor.label(track)}.")
    left = [n for key in BOXES_LEFT if (n := actor.number(f"{track}.{key}")) is not None]
    if len(left) < len(BOXES_LEFT):
        return
    if left != sorted(left, reverse=True) or left[-1] < 0:
        found = ", ".join(f"{key} {n}" for key, n in zip(BOXES_LEFT, left, strict=True))
        imported.add_error(
            f"{actor.label(track)} has {found}. These count boxes left, so none can be below 0 "
            "or above the one before.",
            _EXPORT_AGAIN,
        )
        return
    for type, (before, after) in zip(WORST_FIRST, pairwise(left), strict=True):
        imported.wound(type, actor.label(track), before - after)
    if left[0] != (health := imported.sheet.health):
        imported.warnings.append(
            f"{actor.label(track)}.max is {left[0]}, but Stamina + Size is {health}, so that is "
            "used. `woundbook edit` changes Size or extra Health."
        )


def _read_items(items: object, imported: ImportedCharacter, source: ImportedFile) -> None:
    if items is None:
        imported.warnings.append("items is missing, so no Merit, Condition or Tilt was read.")
    elif not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        imported.add_error("items is not a list of items.", _EXPORT_AGAIN)
    elif len(items) > MOST_ITEMS:
        imported.add_error(f"items holds more than the limit of {MOST_ITEMS:,}.", _EXPORT_AGAIN)
    else:
        for index, item in enumerate(items):
            _read_item(Document(item, imported, f"items[{index}]."), imported, source)


def _read_item(item: Document, imported: ImportedCharacter, source: ImportedFile) -> None:
    if not item.kind:
        imported.add_error(f"{item.path}type is missing, or not a word.", _EXPORT_AGAIN)
        return
    if item.kind not in ("merit", "condition", "tilt"):
        source.ignored[f"{item.kind} items"] = None
        return
    name: Any = item.json.get("name")
    try:
        key = AddCondition(character=0, condition=name).condition
    except ValidationError:
        imported.add_error(f"{item.path}name is {shown(name)}, not a line of 1 to 80 characters.")
        return
    words = re.findall(r"[^\W\d]+", key)  # without the dots or brackets in "Poisoned (Grave)"
    if item.kind != "merit":
        if _POISONED.fullmatch(key):
            _read_poison(name, words, imported)
        elif key == FRUSTRATED or key not in imported.conditions:
            imported.conditions.append(key)
    elif letters("".join(words)) != "quickhealer":
        source.ignored[name] = None
    elif "quick_healer" in imported.traits:
        imported.add_error("The Quick Healer Merit is there twice.", _EXPORT_AGAIN)
    else:
        imported.rate(
            "quick_healer", f"Quick Healer ({item.label('rating')})", item.number("rating")
        )


def _read_poison(name: str, words: list[str], imported: ImportedCharacter) -> None:
    severities = [severity for severity in POISON_DAMAGE if severity in words]
    if imported.poison:
        imported.warnings.append(f"{shown(name)} was left out: one poison is tracked at a time.")
    elif len(severities) == 1:
        [imported.poison] = severities
    else:
        imported.warnings.append(
            f"{shown(name)} does not say moderate or grave, so it was left out. Record it with "
            f"`woundbook poison {quoted(imported.name)} moderate` or `grave`."
        )
