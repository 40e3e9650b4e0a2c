"""A campaign stored in format 1 opens, whole, in every later release."""

import json
import shutil
from pathlib import Path

import pytest

from ledger.domain.commands import COMMANDS
from ledger.domain.corrections import CORRECTIONS
from ledger.domain.events.topics import EVENTS
from ledger.store.mapper import TableMapper
from tests.table import Table

FROZEN = Path(__file__).with_name("format-1")
EXPECTED = json.loads((FROZEN / "expected.json").read_text("utf-8"))  # by command
_, *LINES = map(json.loads, (FROZEN / "export.jsonl").read_text("utf-8").splitlines())


@pytest.fixture(params=["database", "export"])
def table(request):
    table = Table("old.woundbook")
    if request.param == "database":
        shutil.copyfile(FROZEN / "campaign.woundbook", table.location)
    else:
        table.ok(["restore", FROZEN / "export.jsonl"])
    return table


def as_far_as(expected, found):
    """What was found, without any keys that later releases have added."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: as_far_as(expected[key], found[key]) for key in expected if key in found}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return found


def test_it_reads_as_it_did(table):
    for command, expected in EXPECTED.items():
        assert as_far_as(expected, table.json(command)) == expected, command


def test_its_receipt_is_still_genuine(table):
    receipt = EXPECTED["log --all"]["entries"][-1]["receipt"]
    assert table.json(["verify", "--receipt", receipt])["receipts"][0]["genuine"]


def test_play_and_corrections_go_on_from_it(table):
    table.play("undo\nadvance 1m --yes\namend 2 --reason later --yes -- add Bo --stamina 4")
    assert table.character("Bo")["health"] == 9
    assert table.json("verify")["ok"]


def test_every_payload_is_read_with_nothing_lost_or_changed():
    mapper = TableMapper(EVENTS)
    for line in LINES:
        _, today = mapper.encode(mapper.decode(line["topic"], line["payload"].encode()))
        then = json.loads(line["payload"])
        assert as_far_as(then, json.loads(today)) == then


def test_it_uses_every_kind_of_event_and_command():
    """When a later release adds a kind, freeze a campaign that uses it, and count that in too."""
    seals = [json.loads(line["payload"]) for line in LINES if line["aggregate"] == "seals"]
    assert {line["topic"] for line in LINES} == set(EVENTS)
    assert {seal["command"]["topic"] for seal in seals} == {*COMMANDS, *CORRECTIONS}
