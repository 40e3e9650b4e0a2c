"""Campaigns that release 1 wrote and could not read again, and one that it left in a crash.

Each has four entries: init, add Bo, injure Bo 2 lethal, and one named by the file. That last one
holds text that normalising made too long, or an emoji that only Python 3.12 knew. The last three
entries of `crashed` are in its write-ahead log, `crashed.wal`.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.table import Table

FROZEN = Path(__file__).with_name("locked-1")
RECEIPTS = json.loads((FROZEN / "receipts.json").read_text())


@pytest.mark.parametrize("name", RECEIPTS)
def test_it_opens_with_the_same_receipts_and_plays_on(name):
    table = Table(shutil.copyfile(FROZEN / name, name))
    if name == "crashed.woundbook":
        shutil.copyfile(FROZEN / "crashed.wal", f"{name}-wal")
    assert [entry["receipt"] for entry in table.json("log")["entries"]] == RECEIPTS[name]
    assert [path.name for path in Path().iterdir()] == [name]
    verify = ["verify", "--rules", *(f"--receipt={kept}" for kept in RECEIPTS[name])]
    table.play(
        "status\nreplay\naudit 4\nrebuild\nexport -o all.jsonl\nbackup copy\nreport -o c.html"
    ).ok(verify)
    for copy in (Table("copy"), Table("restored").play("restore all.jsonl")):
        assert copy.rows() == table.rows()
    table.play("undo\nredo\namend 2 --reason later --yes -- add Bo --stamina 4").ok(verify)
    assert table.character("Bo")["health"] == 9
