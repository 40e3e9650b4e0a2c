"""A stored command, spelled as it could be typed."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from ledger.domain import commands as c
from ledger.domain import corrections
from ledger.domain.medic import Medic
from ledger.domain.rolls import Roller
from ledger.rules.tables import STAFF
from ledger.rules.time import MINUTE, format_duration

NameLookup = Callable[[Roller], str]


def format_command(command: c.Command, dice: Sequence[c.Dice], name: NameLookup) -> str:
    line = " ".join(quoted(str(word)) for word in _command(command, name))
    for index, given in enumerate(dice):
        # The own roll of `recover` is stored as its patient's first healing dice.
        first = index == 0 and given.purpose == "healing"
        own = first and isinstance(command, c.Recover) and given.character == command.character
        line += " " + format_dice(given.replace(character=None) if own else given, name)
    if isinstance(command, corrections.Rewrite):
        line += f" -- {format_command(command.command, command.dice, name)}"
    return line


def quoted(word: str) -> str:
    if re.fullmatch(r"[\w@%+=:,./-]+", word):
        return word
    return '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'


def _options(options: Iterable[tuple[str, Any]]) -> Iterator[Any]:
    for key, value in options:
        if value is not None and value is not False and value != "":
            yield f"--{key.replace('_', '-')}"
            if value is not True:
                yield value


def _changed(model: Any, *keys: str) -> Iterator[Any]:
    """The options that differ from their defaults."""
    fields = type(model).model_fields
    values = ((key, getattr(model, key)) for key in keys or fields)
    return _options((key, value) for key, value in values if value != fields[key].default)


def _medic(medic: Medic, name: NameLookup) -> Iterator[Any]:
    usual = STAFF[medic.staff] if medic.staff else None
    return _options(
        [
            ("by", None if medic.by is None else name(medic.by)),
            ("staff", medic.staff),
            ("pool", None if medic.pool == usual else medic.pool),
            ("with", medic.equipment),
            *(("penalty", penalty) for penalty in medic.penalties),
            ("modifier", medic.modifier or None),
            ("specialty", medic.specialty),
        ]
    )


def _command(it: c.Command, name: NameLookup) -> list[Any]:
    who = name(getattr(it, "character", ""))
    match it:
        case c.Injure() | c.Heal():
            return [type(it).__name__.lower(), who, it.amount, it.type]
        case c.Advance():
            return ["advance", format_duration(it.seconds)]
        case c.Recover():
            return ["recover", who, *_changed(it, "fully")]
        case c.Treat():
            boon = _options([("boon", None if it.boon == "glowing" else it.boon)])
            options = _changed(it, "willpower", "again", "rote", "begin")
            return ["treat", it.kind, who, *_medic(it.medic, name), *boon, *options]
        case c.StopTreatment():
            return ["treat", "stop", who, it.kind]
        case c.BeginCare():
            return ["care", "begin", who, *_medic(it.medic, name), *_changed(it, "hours")]
        case c.EndCare():
            return ["care", "end", who]
        case c.SetActivity():
            return ["activity", *map(name, it.characters), it.activity]
        case c.FreeRoll():
            options = _changed(it, "reflexive", "willpower", "again", "rote")
            return ["roll", who, it.pool, *_options([("for", it.about)]), *options]
        case c.Poison():
            every = _options([("every", it.every != MINUTE and format_duration(it.every))])
            return ["poison", who, it.severity, *every, *_changed(it, "wears_off")]
        case c.AddCondition() | c.ResolveCondition():
            verb = "add" if isinstance(it, c.AddCondition) else "resolve"
            return ["condition", verb, who, it.condition]
        case c.GainWillpower() | c.SpendWillpower():
            flag = "--gain" if isinstance(it, c.GainWillpower) else "--spend"
            return ["willpower", who, flag, it.amount]
        case c.SetRule():
            return ["rules", it.setting, it.value]
        case c.Note():
            return ["note", it.text]
        case c.Add():
            return ["add", it.name, *_changed(it.sheet)]
        case c.Edit():
            return ["edit", who, *_options([*it.traits.items(), ("name", it.name)])]
        case c.Init():
            start = it.start and it.start.isoformat(" ").removesuffix(":00")
            return ["init", *_options([("title", it.title), ("start", start)])]
        case corrections.UndoOrRedo():
            return [type(it).__name__.lower(), *_changed(it, "reason")]
    assert isinstance(it, corrections.Patch)
    return [*_PATCHES[type(it)], it.entry, "--reason", it.reason]


_PATCHES: dict[type, list[str]] = {
    corrections.Void: ["undo"],
    corrections.Reinstate: ["redo"],
    corrections.Amend: ["amend"],
    corrections.Insert: ["insert", "--before"],
}


def format_dice(dice: c.Dice, name: NameLookup) -> str:
    faces = ",".join(map(str, dice.faces))
    if dice.character is None or (dice.dramatic and dice.successes != 0):
        own = [("dice", faces), ("successes", dice.successes), ("dramatic", dice.dramatic)]
        return " ".join(map(str, _options(own)))
    value = "dramatic" if dice.dramatic else faces or f"{dice.successes}s"
    return "--roll " + quoted(f"{name(dice.character)}:{dice.purpose}={value}")
