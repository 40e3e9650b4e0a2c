"""The campaign as a file: what else may be at its name, and where it may lie."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from ledger.api import Note, Woundbook
from tests.store.processes import child, results
from tests.table import PROGRAM, Table, unwrapped

NOBODY = 65534


def everything_in(folder):
    return {path.name: path.is_dir() or path.read_bytes() for path in Path(folder).iterdir()}


def another_database(path, mode="delete"):
    with closing(sqlite3.connect(path)) as other:
        other.executescript(f"PRAGMA journal_mode = {mode}; CREATE TABLE recipes (name)")


@pytest.mark.parametrize(
    "make",
    [
        lambda path: None,
        lambda path: path.write_text("Dear diary,\n" * 100),
        Path.touch,
        Path.mkdir,
        another_database,
        lambda path: another_database(path, "wal"),
    ],
    ids=["missing", "text", "empty", "folder", "database", "database with a log"],
)
def test_what_is_no_campaign_is_refused_and_left_untouched(make, tmp_path):
    make(tmp_path / "other")
    before = everything_in(tmp_path)
    for line in ("status", "add Bo", "undo", "verify", "rebuild", "backup b", "export -o e"):
        result = Table("other").run(line)
        assert result.exit_code == 3
        assert "no campaign" in unwrapped(result.stderr).replace("Woundbook ", "")
    if before:
        assert Table("other").run("init").exit_code == 1
    assert everything_in(tmp_path) == before


@pytest.mark.parametrize(
    ("format", "words"), [("2", "is in format 2"), ("NULL", "does not say what format")]
)
def test_a_newer_or_unknown_format_is_refused(table, format, words):
    with closing(sqlite3.connect(table.location)) as file:
        file.executescript(f"UPDATE woundbook SET format = {format}")
    for line in ("status", "add Bo", "verify"):
        result = table.run(line)
        assert (result.exit_code, words in unwrapped(result.stderr)) == (3, True)


@pytest.mark.parametrize("name", ["a b?mode=memory#%41.woundbook", ":memory:", "Łódź"])
def test_any_file_name_is_only_a_file_name(name):
    Table(name).play("init\nadd Bo\n= Bo 0/0/0")
    assert list(everything_in(".")) == [name]


def test_after_a_command_one_file_is_the_whole_campaign(table, tmp_path):
    for words, code in ((["add", "Bo"], 0), (["add", "Bo"], 1)):
        assert subprocess.run([*PROGRAM, *words], capture_output=True).returncode == code
        assert list(everything_in(tmp_path)) == ["campaign.woundbook"]
    Table(shutil.copy(table.location, "copy")).play("= Bo 0/0/0\nverify")


def crash(table):
    """Leaves an entry in the write-ahead log, and gives its receipt."""

    def write(tell):
        book = Woundbook.open(table.location)
        tell(book.record(Note(text="Last words.")).receipt)
        os._exit(0)

    with child(write) as (_, told):
        [receipt] = told
    assert Path(f"{table.location}-wal").stat().st_size
    return receipt


def test_the_first_command_after_a_crash_makes_one_file_again(table, tmp_path):
    table.ok(["verify", "--receipt", crash(table)])
    assert list(everything_in(tmp_path)) == ["campaign.woundbook"]


def test_a_new_campaign_does_not_take_over_the_log_of_a_crashed_one(table):
    crash(table)
    Path(table.location).rename("moved")
    result = table.run("init")
    assert (result.exit_code, "last entries" in unwrapped(result.stderr)) == (1, True)


@pytest.fixture
def open_folder():
    """One that any user can reach, as pytest's own folders are not."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        yield Path(name)


@pytest.mark.parametrize("crashed", [False, True])
def test_a_campaign_in_a_read_only_folder_is_read_verified_and_copied(table, open_folder, crashed):
    table.play("add Bo\ninjure Bo 2 lethal")
    table.ok("run -", input="roll Bo 3\n" * 110)
    with closing(sqlite3.connect(table.location)) as file:
        file.executescript("DELETE FROM checkpoints")  # a reader would like to save one
    shelf = open_folder / "shelf"
    shelf.mkdir()
    shelved = Table(shutil.copy(table.location, shelf))
    receipt = crash(shelved) if crashed else table.json("verify")["receipt"]
    for path in [*shelf.iterdir(), shelf]:
        path.chmod(0o555)
    before = everything_in(shelf)
    reading = ["status", "log", "replay", "audit 4", "verify --rules", "backup b", "export -o e"]
    writing = ["add Ana", "undo", "rebuild"]

    def visit(tell):
        for line in reading + writing:  # another user may not be able to import anything
            table.ok(line)
        os.chdir(open_folder)
        if os.geteuid() == 0:  # to whom nothing is read-only
            os.setuid(NOBODY)
        for line in reading:
            shelved.ok(line)
        shelved.ok(["verify", "--receipt", receipt])
        for line in writing:
            tell(shelved.refused(line, 3))

    assert ["is read-only" in message for message in results(visit)] == [True] * 3
    assert everything_in(shelf) == before
    Table(open_folder / "b").play(f"verify --receipt {receipt}\n= Bo 0/2/0")
