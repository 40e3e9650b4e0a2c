"""A program written against a release keeps working: no name, argument or flag goes away."""

import inspect
import re
from pathlib import Path

import click
from pydantic import BaseModel

from ledger import api
from tests.docs.reference import contexts

PROMISED = Path(__file__).with_name("interface.txt")
MANUAL = Path(__file__).parents[2] / "docs" / "api.md"


def interface():
    """One line for each thing that a program could rely on."""
    for name in api.__all__:
        yield name
        if issubclass(kind := getattr(api, name), BaseModel):
            yield from (f"{name}.{field}" for field in kind.model_fields)
    for name, method in inspect.getmembers(api.Woundbook, inspect.isroutine):
        if not name.startswith("_"):
            for place, given in enumerate(inspect.signature(method).parameters.values()):
                by_place = "" if given.kind is given.KEYWORD_ONLY else f"{place}: "
                yield f"Woundbook.{name}({by_place}{given.name})"
    for ctx in contexts():
        yield ctx.command_path
        options = (option for option in ctx.command.params if isinstance(option, click.Option))
        yield from (f"{ctx.command_path} {flag}" for option in options for flag in option.opts)


def test_nothing_promised_has_gone():
    assert set(PROMISED.read_text().splitlines()) - set(interface()) == set()


def test_whatever_is_new_is_promised_too():
    assert set(interface()) - set(PROMISED.read_text().splitlines()) == set()


def test_the_manual_names_the_whole_api():
    names = [*api.__all__, *(name for name in vars(api.Woundbook) if not name.startswith("_"))]
    assert set(names) - set(re.findall(r"\w+", MANUAL.read_text())) == set()
