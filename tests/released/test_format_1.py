"""A campaign stored in format 1, by version 1.0 or 1.1, opens whole in every later release."""

import json
import shutil
from pathlib import Path

import pytest

from ledger.domain.catalogue import COMMANDS, EVENTS
from ledger.store.mapper import TableMapper
from tests.table import Table

FIRST, SECOND = FOLDERS = [Path(__file__).with_name(name) for name in ("format-1", "release-1.1")]
LINES = [
    json.loads(line)
    for folder in FOLDERS
    for line in (folder / "export.jsonl").read_text("utf-8").splitlines()[1:]
]


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def folder(request):
    return request.param


@pytest.fixture(params=["database", "export"])
def table(request, folder):
    table = Table("old.woundbook")
    if request.param == "database":
        shutil.copyfile(folder / "campaign.woundbook", table.location)
    else:
        table.ok(["restore", folder / "export.jsonl"])
    return table


@pytest.fixture
def results(folder):
    """The JSON that each command gave."""
    return json.loads((folder / "expected.json").read_text("utf-8"))


def as_far_as(expected, found):
    """What was found, without any keys that later releases have added."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: as_far_as(expected[key], found[key]) for key in expected if key in found}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return found


def test_it_reads_as_it_did(table, results):
    for command, expected in results.items():
        assert as_far_as(expected, table.json(command)) == expected, command


def test_its_receipt_is_still_genuine(table, results):
    receipt = results["log --all"]["entries"][-1]["receipt"]
    assert table.json(["verify", "--receipt", receipt])["receipts"][0]["genuine"]


@pytest.mark.parametrize("folder", [FIRST])
def test_play_and_corrections_go_on_from_it(table):
    table.play("undo\nadvance 1m --yes\namend 2 --reason later --yes -- add Bo --stamina 4")
    assert table.character("Bo")["health"] == 9
    assert table.json("verify")["ok"]


@pytest.mark.parametrize("folder", [FIRST])
@pytest.mark.parametrize(
    "line",
    [
        "undo 12-14 {}",
        "move 13 --before 12 {}",
        "amend 50.1 --successes 1 {}",
        "insert --at 1d {} -- injure Bo 1 bashing",
    ],
)
def test_version_1_0_takes_the_later_corrections(table, results, line):
    table.play(line.format("--reason later --yes")).play("verify --rules\nundo")
    expected = results["status"]["characters"]
    assert as_far_as(expected, table.json("status")["characters"]) == expected


@pytest.mark.parametrize("folder", [SECOND])
def test_play_and_corrections_go_on_from_version_1_1(table, request):
    has_the_secret = "database" in request.node.name
    table.ok("dice reveal" if has_the_secret else "dice commit")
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
    assert {seal["command"]["topic"] for seal in seals} == set(COMMANDS)
