"""How a command's fields are typed. A field's annotation holds its Parameter.

The command line makes its arguments and options from these, and a stored command is written as a
line from the same ones.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Annotated, Literal

from pydantic import BaseModel

from ledger.rules.dice import Again

Kind = Literal[
    "character", "number", "text", "words", "duration", "date", "switch", "again", "hit", "armor"
]


@dataclass(frozen=True, eq=False)
class Parameter:
    """An argument or an option.

    kind: how its value is written, or the words to choose from.
    label: what stands for the value in help. An argument that may be left out has it in brackets.
    flags: an option's spellings, of which the first is written. An argument has none.
    many: it takes several values.
    value: what a switch sets its field to.
    last: it is written after the other options.
    field: the field that it sets. `medic.by` is a field of the command's medic.
    """

    kind: Kind | Collection[str]
    label: str = ""
    flags: str = ""
    help: str = ""
    many: bool = False
    value: object = True
    last: bool = False
    field: str = ""

    @cached_property
    def name(self) -> str:
        """What the command line calls its value. Switches that share a field go by their flags."""
        return self.field.rpartition(".")[2] if self.value is True else self.flags[2:]


def number(flags: str, help: str, field: str = "") -> Parameter:
    return Parameter("number", "N", flags, help, field=field)


def switch(flags: str, help: str, value: object = True, field: str = "") -> Parameter:
    return Parameter("switch", "", flags, help, value=value, field=field)


@cache
def parameters(command: type[BaseModel]) -> tuple[Parameter, ...]:
    """In the order of the fields. An annotation may also hold a tuple of them."""
    return tuple(
        replace(found, field=f"{name}.{found.field}".rstrip("."))
        for name, field in command.model_fields.items()
        for each in field.metadata
        for found in (each if isinstance(each, tuple) else [each])
        if isinstance(found, Parameter)
    )


NAME = Parameter("character", "NAME")
NAMES = replace(NAME, many=True)
PATIENT = replace(NAME, label="PATIENT")
WORDS = Parameter("words", "TEXT", many=True)  # they are joined

Willpower = Annotated[bool, switch("--willpower", "Spend a point of Willpower for 3 dice.")]
Rote = Annotated[bool, switch("--rote", "Throw each failed die once more.")]
AgainOption = Annotated[
    Again, Parameter("again", "N", "--again", "Rethrow from 8, 9 or 10 (the default), or none.")
]


Secret = Annotated[
    bool,
    (
        switch("--secret", "Keep it from the players."),
        switch("--public", "In an amendment: it is no longer secret.", value=False),
    ),
]
