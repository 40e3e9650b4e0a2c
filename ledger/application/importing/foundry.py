"""An actor exported from Foundry VTT's Chronicles of Darkness system (`mta`)."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from reprlib import repr as shown
from typing import Any

from pydantic import ValidationError

from ledger.application.importing.cells import letters
from ledger.application.importing.newcomer import Newcomer, Source
from ledger.domain.commands import AddCondition
from ledger.errors import Invalid
from ledger.rules.tables import FRUSTRATED, POISON_DAMAGE
from ledger.rules.track import WORST_FIRST
from projections.spelling import quoted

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

    def __init__(self, json: dict[str, Any], her: Newcomer, path: str = "") -> None:
        self.json, self.her, self.path = json, her, path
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
            self.her.odd(f"{self.label(path)} is missing.", _EXPORT_AGAIN)
            return None
        return self.her.number(self.label(path), value)

    def rate(self, trait: str, path: str) -> None:
        self.her.rate(trait, self.label(path), self.number(path))


def read_actor(text: str, source: Source) -> Iterator[Newcomer]:
    her = Newcomer(source.file)
    actor = Document(_parsed(text), her)
    if not any(map(actor.get, ATTRIBUTES.values())):
        raise Invalid(
            f"It has no {actor.label('attributes_physical')}, and its type is {shown(actor.kind)}.",
            "Only an actor with Attributes, from the Chronicles of Darkness system, can be read. "
            "Bring in any other with `woundbook add`.",
        )
    her.call(actor.json.get("name"))
    for trait, group in ATTRIBUTES.items():
        actor.rate(trait, f"{group}.{trait}.value")
    if actor.kind == "character":
        actor.rate("medicine", "skills_mental.medicine.value")
    else:
        her.warnings.append(
            f"The type is {shown(actor.kind)}, which has no Skills, so Medicine is 0."
        )
    if (mod := actor.number(path := "derivedTraits.size.mod")) is not None:
        her.rate("size", f"Size ({BASE_SIZE} + {actor.label(path)})", BASE_SIZE + mod)
    _read_willpower(actor, her)
    _read_wounds(actor, her)
    _read_items(actor.json.get("items"), her, source)
    yield her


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


def _read_willpower(actor: Document, her: Newcomer) -> None:
    left, most = actor.number("willpower.value"), her.sheet.willpower
    if left is None:
        return
    stated = f"{actor.label('willpower.value')} is {left}"
    if left < 0:
        her.odd(f"{stated}, which is below 0.", _EXPORT_AGAIN)
    elif left > most:
        her.warnings.append(f"{stated}, but Resolve + Composure is {most}, so that is used.")
    else:
        her.spent = most - left


def _read_wounds(actor: Document, her: Newcomer) -> None:
    dreaming = actor.get("isDreaming")
    if dreaming not in (True, "true", False, "false", None):
        her.odd(f"{actor.label('isDreaming')} is {shown(dreaming)}, not true or false.")
        return
    track = "dream_health" if dreaming in (True, "true") else "health"
    if track != "health":
        her.warnings.append(f"The actor is dreaming, so the wounds are {actor.label(track)}.")
    left = [n for key in BOXES_LEFT if (n := actor.number(f"{track}.{key}")) is not None]
    if len(left) < len(BOXES_LEFT):
        return
    if left != sorted(left, reverse=True) or left[-1] < 0:
        found = ", ".join(f"{key} {n}" for key, n in zip(BOXES_LEFT, left, strict=True))
        her.odd(
            f"{actor.label(track)} has {found}. These count boxes left, so none can be below 0 "
            "or above the one before.",
            _EXPORT_AGAIN,
        )
        return
    for type, (before, after) in zip(WORST_FIRST, pairwise(left), strict=True):
        her.wound(type, actor.label(track), before - after)
    if left[0] != (health := her.sheet.health):
        her.warnings.append(
            f"{actor.label(track)}.max is {left[0]}, but Stamina + Size is {health}, so that is "
            "used. `woundbook edit` changes Size or extra Health."
        )


def _read_items(items: object, her: Newcomer, source: Source) -> None:
    if items is None:
        her.warnings.append("items is missing, so no Merit, Condition or Tilt was read.")
    elif not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        her.odd("items is not a list of items.", _EXPORT_AGAIN)
    elif len(items) > MOST_ITEMS:
        her.odd(f"items holds more than the limit of {MOST_ITEMS:,}.", _EXPORT_AGAIN)
    else:
        for index, item in enumerate(items):
            _read_item(Document(item, her, f"items[{index}]."), her, source)


def _read_item(item: Document, her: Newcomer, source: Source) -> None:
    if not item.kind:
        her.odd(f"{item.path}type is missing, or not a word.", _EXPORT_AGAIN)
        return
    if item.kind not in ("merit", "condition", "tilt"):
        source.ignored[f"{item.kind} items"] = None
        return
    name: Any = item.json.get("name")
    try:
        key = AddCondition(character=0, condition=name).condition
    except ValidationError:
        her.odd(f"{item.path}name is {shown(name)}, not a line of 1 to 80 characters.")
        return
    words = re.findall(r"[^\W\d]+", key)  # without the dots or brackets in "Poisoned (Grave)"
    if item.kind != "merit":
        if _POISONED.fullmatch(key):
            _read_poison(name, words, her)
        elif key == FRUSTRATED or key not in her.conditions:
            her.conditions.append(key)
    elif letters("".join(words)) != "quickhealer":
        source.ignored[name] = None
    elif "quick_healer" in her.traits:
        her.odd("The Quick Healer Merit is there twice.", _EXPORT_AGAIN)
    else:
        her.rate("quick_healer", f"Quick Healer ({item.label('rating')})", item.number("rating"))


def _read_poison(name: str, words: list[str], her: Newcomer) -> None:
    severities = [severity for severity in POISON_DAMAGE if severity in words]
    if her.poison:
        her.warnings.append(f"{shown(name)} was left out: one poison is tracked at a time.")
    elif len(severities) == 1:
        [her.poison] = severities
    else:
        her.warnings.append(
            f"{shown(name)} does not say moderate or grave, so it was left out. Record it with "
            f"`woundbook poison {quoted(her.name)} moderate` or `grave`."
        )
