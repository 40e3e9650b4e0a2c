"""A program written against a release keeps working: no name, argument, flag or key goes away."""

import dataclasses
import inspect
import json
import re
import shutil
from pathlib import Path

import click
from pydantic import BaseModel

from ledger import api
from tests.docs.reference import contexts
from tests.table import Table

PROMISED = Path(__file__).with_name("interface.txt")
MANUAL = Path(__file__).parents[2] / "docs" / "api.md"
# A result's attributes are its JSON keys, so these hold both.
RESULTS = {
    "format-1": """status
log --all
replay --as-recorded
rolls --stats
audit 9
forecast Bo
forecast Fay --by Ana
verify --receipt 1-00000000000000000000000000000000
rules
rebuild
export -o out.jsonl
backup out.woundbook
roll Ana 3 --dry-run
advance 1s --roll Bo:care=1s --dry-run
undo --dry-run
undo 13 --reason missed --dry-run
amend 3 --reason typo --dry-run -- add Ana --medicine 1""",
    "release-1.1": """status
log --all
rolls
audit 20
recap
verify
move 9 --before 8 --reason order --dry-run
dice seed otter
dice reveal
dice commit""",
}


def keys_in(value, path):
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield f"{path}.{key}"
        if key not in ("conditions", "sheet", "settings", "choices", "condition_ends"):
            yield from keys_in(inner, f"{path}.{key}")
    for item in value if isinstance(value, list) else ():
        yield from keys_in(item, path)


def json_keys():
    for folder, lines in RESULTS.items():
        frozen = Path(__file__).with_name(folder) / "campaign.woundbook"
        table = Table(shutil.copyfile(frozen, "old.woundbook"))
        for line in lines.splitlines():
            words, separator, inner = line.partition(" -- ")
            printed = table.run(f"{words} --json{separator}{inner}").stdout
            yield from keys_in(json.loads(printed), f"{line.split()[0]} --json ")


def parameters(name, function):
    for place, given in enumerate(inspect.signature(function).parameters.values()):
        by_place = "" if given.kind is given.KEYWORD_ONLY else f"{place}: "
        yield f"{name}({by_place}{given.name})"


def interface():
    """One line for each thing that a program could rely on."""
    for name in api.__all__:
        yield name
        if inspect.isfunction(found := getattr(api, name)):
            yield from parameters(name, found)
        elif issubclass(found, BaseModel):
            yield from (f"{name}.{field}" for field in found.model_fields)
        elif dataclasses.is_dataclass(found):
            yield from (f"{name}.{field.name}" for field in dataclasses.fields(found))
    for name, method in inspect.getmembers(api.Woundbook, inspect.isroutine):
        if not name.startswith("_"):
            yield from parameters(f"Woundbook.{name}", method)
    for ctx in contexts():
        yield ctx.command_path
        options = (option for option in ctx.command.params if isinstance(option, click.Option))
        yield from (f"{ctx.command_path} {flag}" for option in options for flag in option.opts)
    yield from json_keys()


def test_nothing_promised_has_gone():
    assert set(PROMISED.read_text().splitlines()) - set(interface()) == set()


def test_whatever_is_new_is_promised_too():
    assert set(interface()) - set(PROMISED.read_text().splitlines()) == set()


def test_the_manual_names_the_whole_api():
    names = [*api.__all__, *(name for name in vars(api.Woundbook) if not name.startswith("_"))]
    assert set(names) - set(re.findall(r"\w+", MANUAL.read_text())) == set()
