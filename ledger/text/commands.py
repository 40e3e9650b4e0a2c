"""The grammar of the commands that record.

The command line makes its arguments and options from `GRAMMAR`, and `format_command` writes a
stored command from the same table, as a line that a POSIX shell would read back.
"""

import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from typing import Literal, NamedTuple, get_args

from ledger.domain import commands as c
from ledger.domain import corrections, verifiable_dice
from ledger.domain.character import HealingMode
from ledger.domain.medic import Medic
from ledger.domain.rolls import NameLookup
from ledger.rules import tables
from ledger.rules.dice import NO_AGAIN
from ledger.rules.model import Frozen
from ledger.rules.settings import CHOICES
from ledger.rules.sheet import TRAITS
from ledger.rules.tables import STAFF, TREATMENTS, Circumstances
from ledger.rules.time import format_duration

Kind = Literal["character", "number", "text", "duration", "date", "switch", "again", "hit"]


class Parameter(NamedTuple):
    """An argument or an option.

    field: the field of the command that it sets. `medic.by` is a field of the command's medic.
    kind: how its value is written, or the words to choose from.
    label: what stands for the value in help.
    flags: an option's spellings, of which the first is written. An argument has none.
    many: it takes several values.
    value: what a switch sets its field to.
    """

    field: str
    kind: Kind | Collection[str]
    label: str = ""
    flags: str = ""
    help: str = ""
    many: bool = False
    value: object = True


Syntax = tuple[str, Sequence[Parameter]]


def _syntax(verb: str, *parameters: Parameter) -> Syntax:
    """The words that begin a command, and its parameters in the order that they are written."""
    return verb, parameters


def _number(field: str, flags: str, help: str) -> Parameter:
    return Parameter(field, "number", "N", flags, help)


def _switch(field: str, flags: str, help: str) -> Parameter:
    return Parameter(field, "switch", "", flags, help)


def _traits(owner: str) -> Iterator[Parameter]:
    for trait in TRAITS.values():
        flags = " ".join(
            f"--{name.replace('_', '-')}" for name in (trait.name, trait.short) if name
        )
        yield _number(owner + trait.name, flags, f"{trait.allowed}. It starts at {trait.default}.")


def medic_parameters(
    usual: Circumstances, if_dying: Circumstances | None = None
) -> list[Parameter]:
    def listed(dice: dict[str, int], for_dying: dict[str, int]) -> str:
        words = ", ".join(f"{name} {count:+}" for name, count in dice.items())
        return f"{words}. For the Dying: {listed(for_dying, {})}" if for_dying else f"{words}."

    (kits, penalties), (more_kits, more_penalties) = usual, if_dying or Circumstances({}, {})
    pools = ", ".join(f"{role} {pool}" for role, pool in STAFF.items())
    return [
        Parameter("medic.by", "character", "NAME", "--by", "The character who is the medic."),
        Parameter("medic.staff", STAFF, "ROLE", "--staff", f"Staff as the medic: {pools} dice."),
        _number("medic.pool", "--pool", "The staff's pool, if it is not the usual one."),
        Parameter("medic.equipment", kits | more_kits, "KIT", "--with", listed(kits, more_kits)),
        Parameter(
            "medic.penalties",
            penalties | more_penalties,
            "NAME",
            "--penalty",
            f"{listed(penalties, more_penalties)} Repeatable.",
            many=True,
        ),
        _number("medic.modifier", "--modifier", "Any other dice to add or subtract."),
        _switch("medic.specialty", "--specialty", "Add 1 die for a Specialty."),
    ]


def treatment_parameters(kind: str) -> list[Parameter]:
    return [
        PATIENT,
        *medic_parameters(TREATMENTS[kind].circumstances),
        *([BOON] if kind == "emergency" else []),
        *EFFORT,
        _switch("begin", "--begin", "Do not move the clock, so that others can act meanwhile."),
    ]


NAME = Parameter("character", "character", "NAME")
PATIENT = Parameter("character", "character", "PATIENT")
NAMES = NAME._replace(many=True)  # several names make a Several
HITS = Parameter("hits", "hit", "HIT", many=True)  # and so do several hits
ROLES = [
    Parameter("role", "switch", "", f"--{role}", help, value=role)
    for role, help in (
        ("pc", "A player character, as each is at first."),
        ("npc", "An NPC, who never stops the clock or causes a question."),
        ("retired", "Out of play, and off the board."),
    )
]
HEALING = Parameter(
    "healing",
    get_args(HealingMode),
    "MODE",
    "--healing",
    "natural, as at first, or manual: no healing rolls, and a full track does not start Dying.",
)
AGAIN = {"8": 8, "9": 9, "10": 10, "none": NO_AGAIN}
CONDITION = Parameter("condition", "text", "CONDITION")
TREATMENT = Parameter("kind", TREATMENTS, "TREATMENT")
BOON = Parameter(
    "boon",
    get_args(tables.Boon),
    "BOON",
    "--boon",
    "On an exceptional success: glowing (the default), willpower or faster.",
)
EFFORT = [
    _switch("willpower", "--willpower", "Spend a point of Willpower for 3 dice."),
    Parameter("again", "again", "N", "--again", "Rethrow from 8, 9 or 10 (the default), or none."),
    _switch("rote", "--rote", "Throw each failed die once more."),
]
GAIN = _number("amount", "--gain", "Regain this many points, up to the maximum.")
SPEND = _number("amount", "--spend", "Spend this many points.")
SETTING = Parameter("setting", CHOICES, "SETTING")
VALUE = Parameter("value", "text", "VALUE")
ENTRY = Parameter("entry", "number", "ENTRY")
BEFORE = Parameter("entry", "number", "ENTRY", "--before", "The entry that it goes before.")
ENTRIES = Parameter("entries", "text", "ENTRY", many=True)
ROLL = Parameter("roll", "text", "ROLL")
AT = Parameter("clock", "duration", "TIME", "--at", "The story date, or the time from the start.")
REASON = Parameter("reason", "text", "TEXT", "--reason", "Why. It is stored with the correction.")

# The dice are stored beside a command, and not in it.
OWN_ROLL = [
    Parameter("faces", "text", "FACES", "--dice", "The faces rolled: the pool, then the rethrows."),
    _number("successes", "--successes", "The number of successes, without the faces."),
    _switch("dramatic", "--dramatic", "Treat a failure as a dramatic failure."),
]
OTHER_ROLLS = Parameter(
    "roll",
    "text",
    "PATIENT:PURPOSE=VALUE",
    "--roll",
    "Dice for a healing, care or resistance roll that falls due: faces, a count (2s) or "
    "dramatic. Repeatable, and used in order.",
    many=True,
)

GRAMMAR: dict[type[c.Command], Syntax] = {
    c.Init: _syntax(
        "init",
        Parameter("title", "text", "TEXT", "--title", "The chronicle's name."),
        Parameter("start", "date", "DATE", "--start", "When the story begins, to show dates."),
    ),
    c.Add: _syntax(
        "add",
        Parameter("name", "text", "NAME"),
        *_traits("sheet."),
        _number("count", "--count", "Add this many, numbered: Thug1, Thug2 and so on."),
        *ROLES,
        HEALING,
    ),
    c.Edit: _syntax(
        "edit",
        NAME,
        *_traits(""),
        Parameter("name", "text", "NEW", "--name", "A new name."),
        *ROLES,
        HEALING,
    ),
    c.Retire: _syntax("retire", NAMES),
    c.Injure: _syntax("injure", NAMES, HITS),
    c.Heal: _syntax("heal", NAMES, HITS),
    c.HealAll: _syntax("heal", NAMES, HITS),
    c.Kill: _syntax("kill", NAMES),
    c.Poison: _syntax(
        "poison",
        NAME,
        Parameter("severity", tables.POISON_DAMAGE, "SEVERITY"),
        Parameter("every", "duration", "DURATION", "--every", "Between doses (default 1m)."),
        _number("wears_off", "--wears-off", "It ends after this many resistance successes."),
    ),
    c.AddCondition: _syntax(
        "condition add",
        NAMES,
        CONDITION,
        Parameter("seconds", "duration", "DURATION", "--for", "It ends by itself after this."),
    ),
    c.ResolveCondition: _syntax("condition resolve", NAMES, CONDITION),
    c.GainWillpower: _syntax("willpower", NAMES, GAIN),
    c.SpendWillpower: _syntax("willpower", NAMES, SPEND),
    c.Treat: _syntax("treat", TREATMENT, *treatment_parameters("emergency")),
    c.StopTreatment: _syntax("treat stop", PATIENT, TREATMENT),
    c.BeginCare: _syntax(
        "care begin",
        PATIENT,
        *medic_parameters(tables.CARE.circumstances),
        _number("hours", "--hours", "Hours of care a day, 1 to 24 (default: enough)."),
    ),
    c.EndCare: _syntax("care end", PATIENT),
    c.SetActivity: _syntax(
        "activity",
        Parameter("characters", "character", "NAME", many=True),
        Parameter("activity", tables.ACTIVITY, "ACTIVITY"),
    ),
    c.Advance: _syntax("advance", Parameter("seconds", "duration", "DURATION")),
    c.Recover: _syntax(
        "recover",
        NAME,
        _switch("fully", "--fully", "Go on until every wound is healed, or none can heal."),
    ),
    c.FreeRoll: _syntax(
        "roll",
        NAME,
        Parameter("pool", "number", "POOL"),
        Parameter("about", "text", "TEXT", "--for", "What the roll is for."),
        _switch("reflexive", "--reflexive", "Apply no wound, pain or Frustrated penalty."),
        *EFFORT,
        _switch("secret", "--secret", "Leave it out of the players' chart and recap."),
    ),
    c.Note: _syntax("note", Parameter("text", "text", "TEXT", many=True)),
    c.SetRule: _syntax("rules", SETTING, VALUE),
    corrections.Undo: _syntax("undo", REASON),
    corrections.Redo: _syntax("redo", REASON),
    corrections.Void: _syntax("undo", ENTRY, REASON),
    corrections.Reinstate: _syntax("redo", ENTRY, REASON),
    corrections.Amend: _syntax("amend", ENTRY, REASON),
    corrections.Insert: _syntax("insert", BEFORE, REASON),
    corrections.VoidEntries: _syntax("undo", ENTRIES, REASON),
    corrections.ReinstateEntries: _syntax("redo", ENTRIES, REASON),
    corrections.AmendRoll: _syntax("amend", ROLL, REASON),
    corrections.InsertAt: _syntax("insert", AT, REASON),
    corrections.Move: _syntax("move", ENTRY, BEFORE._replace(field="before"), REASON),
    verifiable_dice.CommitDice: _syntax("dice commit"),
    verifiable_dice.SeedDice: _syntax("dice seed", Parameter("seed", "text", "TEXT", many=True)),
    verifiable_dice.RevealDice: _syntax("dice reveal"),
}


def format_command(command: c.Command, dice: Sequence[c.Dice], name: NameLookup) -> str:
    parts: Sequence[c.Command] = [command]
    if isinstance(command, c.Several):  # every character gets the same as the first
        parts = command.commands_for(command.characters_named[0])
    verb, parameters = GRAMMAR[type(parts[0])]
    arguments, options = [], []
    for parameter in parameters:
        if parameter.flags:
            options += _option(parameter, parts[0], name)
        elif parameter is NAMES:
            arguments += _words(parameter, command.characters_named, name)
        elif isinstance(command, corrections.PatchOfEntries):
            arguments += format_entries(command.entries)
        elif parameter is HITS:
            arguments += map(_hit, parts)
        else:
            arguments += _words(parameter, getattr(parts[0], parameter.field), name)
    for index, given in enumerate(dice):
        # The own roll of `recover` is stored as its patient's first healing dice.
        first = index == 0 and given.purpose == "healing"
        own = first and isinstance(command, c.Recover) and given.character == command.character
        options.append(format_dice(given.replace(character=None) if own else given, name))
    if isinstance(command, corrections.AmendRoll):
        options.insert(0, format_dice(command.dice, name))
    if isinstance(command, corrections.Rewrite):
        options += ["--", format_command(command.command, command.dice, name)]
    words = [verb]
    if isinstance(command, c.Treat):
        words.append(arguments.pop(0))  # each treatment is a subcommand
    if any(map(_like_an_option, arguments)):
        return " ".join([*words, *options, "--", *arguments])
    return " ".join([*words, *arguments, *options])


def format_dice(dice: c.Dice, name: NameLookup) -> str:
    faces = ",".join([*map(str, dice.faces), *(">".join(map(str, die)) for die in dice.thrown)])
    if dice.character is None or (dice.dramatic and dice.successes != 0):
        written = dice.replace(faces=faces or ())
        return " ".join(word for option in OWN_ROLL for word in _option(option, written, name))
    value = "dramatic" if dice.dramatic else faces or f"{dice.successes}s"
    return f"{OTHER_ROLLS.flags} {quoted(f'{name(dice.character)}:{dice.purpose}={value}')}"


def format_entries(entries: Sequence[int]) -> list[str]:
    """Ascending numbers, with each run as a range: 92-95 and 97."""
    runs = groupby(enumerate(entries), lambda pair: pair[1] - pair[0])
    ends = ((run[0][1], run[-1][1]) for run in (list(pairs) for _, pairs in runs))
    return [f"{first}-{last}" if last > first else str(first) for first, last in ends]


def quoted(word: str) -> str:
    """One word for a POSIX shell. Double quotes read better, where nothing expands in them."""
    if re.fullmatch(r"[\w@%+=:,./-]+", word):
        return word
    if re.search("[$`!]", word):
        return shlex.quote(word)
    return '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'


def _option(option: Parameter, command: Frozen, name: NameLookup) -> list[str]:
    """An option's words, or none if it has its default value."""
    part, _, field = option.field.rpartition(".")
    owner = getattr(command, part) if part else command
    value, flag = getattr(owner, field), option.flags.split()[0]
    if value is None or value == _default(owner, field):
        return []
    if option.kind == "switch":
        return [flag] if value == option.value else []
    words = _words(option, value, name)
    return [f"{flag}{'=' if _like_an_option(word) else ' '}{word}" for word in words]


def _like_an_option(word: str) -> bool:
    return re.match(r"""["']?-(?!\d+$)""", word) is not None


def _default(owner: Frozen, field: str) -> object:
    if isinstance(owner, Medic) and owner.staff and field == "pool":
        return STAFF[owner.staff]
    return "glowing" if field == BOON.field else type(owner).model_fields[field].default


def _hit(command: c.Command) -> str:
    if isinstance(command, c.HealAll):
        return f"all {command.type}" if command.type else "all"
    assert isinstance(command, c.Injure | c.Heal)
    return f"{command.amount} {command.type}"


def _words(parameter: Parameter, value: object, name: NameLookup) -> list[str]:
    values = value if isinstance(value, tuple) else [value]
    return [quoted(_text(parameter, each, name)) for each in values]


def _text(parameter: Parameter, value: object, name: NameLookup) -> str:
    match parameter.kind, value:
        case "character", int() | str():
            return name(value)
        case "duration", int():
            return format_duration(value)
        case "again", int() if value == NO_AGAIN:
            return "none"
        case "date", datetime():
            return value.isoformat(" ").removesuffix(":00")
    return str(value)
