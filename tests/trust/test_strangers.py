"""Campaign files get passed around, so what is in one may be anything."""

import random
import sys
from pathlib import Path

import pytest

from tests.table import Table, unwrapped
from tests.trust.forging import checks, edited, export_of, faults, resealed, rewrite, sql, without

COMMANDS = (
    *("verify --rules", "status", "status --at 5", "log Bo", "replay", "rolls", "audit 6"),
    *("export -o out.jsonl", "export -o out.csv", "backup out", "injure Bo 1 lethal", "undo"),
    *("undo 5 --reason slip --yes", "rebuild"),
)


def try_everything(table):
    """Each command works, or fails with a message. Gives the exit codes."""
    results = {line: table.run(line) for line in COMMANDS}
    for line, result in results.items():
        assert (result.exit_code == 0) == ("Error:" not in result.stderr), line
    return {line: result.exit_code for line, result in results.items()}


@pytest.fixture
def trap(tmp_path, monkeypatch):
    """A class path, as the library's own mapper would store and import."""
    (tmp_path / "trap.py").write_text("open('sprung', 'w').close()\nclass Trap: pass\n")
    monkeypatch.syspath_prepend(tmp_path)
    yield "trap:Trap"
    assert "trap" not in sys.modules
    assert not (tmp_path / "sprung").exists()


def test_an_unknown_event_is_named_and_never_imported(played, rows, trap):
    forged = resealed([(*row[:2], row[2].replace("injured.v1", trap), row[3]) for row in rows])
    rewrite(played, forged)
    assert "unknown kind, 'trap:Trap'" in played.refused("status", 3)
    assert (4, "schema") in checks(faults(played))
    assert Table("copy").run(["restore", export_of(forged)]).exit_code == 1
    try_everything(played)


def test_an_unknown_command_is_never_imported(played, rows, trap):
    rewrite(played, resealed(edited(rows, "sealed", 12, "injure.v1", trap)))
    assert checks(faults(played)) == {(12, "schema")}
    try_everything(played)


@pytest.mark.parametrize("part", ["roll", "check", "throw"])
def test_an_unknown_field_in_a_roll_is_never_dropped_unseen(played, rows, part):
    start = f'"{part}":{{'
    rewrite(played, resealed(edited(rows, "rolled", 6, start, start + '"luck":1,')))
    assert (6, "schema") in checks(faults(played))


def test_a_cache_of_an_unknown_kind_is_done_without_and_never_imported(played, trap):
    sql(played, f"UPDATE stored_snapshots SET topic = '{trap}'")
    sql(played, f"UPDATE checkpoints SET name = '{trap}' || name")
    assert set(try_everything(played).values()) == {0}


@pytest.mark.parametrize(
    "program",
    [
        "CREATE TRIGGER t AFTER INSERT ON stored_events BEGIN DELETE FROM stored_events; END",
        "DROP TABLE checkpoints; CREATE VIEW checkpoints AS SELECT 1 AS name",
    ],
)
def test_a_strangers_trigger_or_view_is_never_run(played, program):
    sql(played, program)
    before = Path(played.location).read_bytes()
    assert set(try_everything(played).values()) == {3}
    assert "will not run it" in unwrapped(played.run("status").stderr)
    assert Path(played.location).read_bytes() == before


def test_a_strangers_text_cannot_drive_the_terminal(played, rows):
    rewrite(played, [("\x1b[2J", 1, "\x1b[2J", b"\x1b[2J"), *rows])
    result = played.run("verify")
    assert ("[2J" in result.stdout, "\x1b" in result.output) == (True, False)


def test_a_missing_entry_is_called_damage(played, rows):
    rewrite(played, without(rows, "sealed", 6))
    assert "Entry 6 is missing" in played.refused("audit 6", 3)


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM stored_events",
        "DELETE FROM stored_events WHERE originator_id = 'campaign'",
        "DELETE FROM stored_events WHERE originator_id = 'character-2'",
        "UPDATE stored_events SET rowid = -rowid",
        "UPDATE stored_events SET rowid = -rowid WHERE topic = 'sealed.v1' AND rowid % 2",
        "UPDATE stored_events SET topic = NULL WHERE topic = 'injured.v1'",
        "UPDATE stored_events SET topic = CAST(x'ff' AS TEXT) WHERE topic = 'injured.v1'",
        "UPDATE stored_events SET state = x'ff' WHERE topic = 'injured.v1'",
        "UPDATE stored_events SET state = NULL WHERE topic = 'sealed.v1'",
        "UPDATE stored_events SET originator_version = 'v' || originator_version",
        "UPDATE stored_events SET originator_version = NULL WHERE topic = 'character-added.v1'",
        "ALTER TABLE stored_events DROP COLUMN topic",
        "ALTER TABLE stored_snapshots DROP COLUMN state",
        "ALTER TABLE checkpoints DROP COLUMN state",
        "DROP TABLE stored_events",
    ],
)
def test_damaged_tables_fail_the_check_and_give_no_traceback(played, damage):
    sql(played, damage)
    assert try_everything(played)["verify --rules"] != 0


@pytest.mark.parametrize("seed", range(6))
def test_damaged_bytes_give_no_traceback(played, seed):
    chance, path = random.Random(seed), Path(played.location)
    content = bytearray(path.read_bytes())
    for _ in range(3):
        at = chance.randrange(len(content))
        content[at : at + 300] = chance.randbytes(300)
    path.write_bytes(content if seed else content[: len(content) // 2])
    assert try_everything(played)["verify --rules"] != 0


def test_a_state_that_the_rules_cannot_have_left_is_called_damage(table):
    table.play("add Bo\npoison Bo moderate\ntreat poison Bo --staff doctor --begin")
    rewrite(table, resealed(without(table.rows(), "test-opened", 4)))
    assert "is damaged" in table.refused("advance 1h --yes", 3)
