"""The Python API, as a chat bot would use it. docs/api.md has the plain cases."""

import gc
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest
from pydantic import ValidationError

from ledger import api
from ledger.api import (
    Add,
    Advance,
    Dice,
    FreeRoll,
    Injure,
    Invalid,
    Kill,
    Note,
    Order,
    Refused,
    Several,
    Woundbook,
)
from ledger.application.queries.reader import CampaignReader
from ledger.domain.character import Character

HIT = Injure(character="Bo", amount=2, type="lethal")


@pytest.fixture
def book():
    with Woundbook.create("bot.woundbook") as book:
        book.record_all([Add(name="Bo"), Order(command=HIT, note="a shot")])
        yield book


@pytest.mark.parametrize(
    "call",
    [
        lambda book: book.record(HIT, note="two\nlines"),
        lambda book: book.record("injure Bo 2 lethal"),
        lambda book: book.record_all(["injure Bo 2 lethal"]),
        lambda book: book.undo(3),
        lambda book: book.undo(reason="two\nlines"),
        lambda book: book.amend(3, "injure Bo 1 lethal", reason="typo"),
        lambda book: book.forecast("Bo", activity="napping"),
        lambda book: book.log(limit=-1),
        lambda book: book.export("out.csv", "xlsx"),
        lambda book: book.import_files("party.csv", role="hero"),
        lambda book: book.import_files("party.csv", healing=""),
        lambda book: book.import_files("party.csv", ignore_columns=[1]),
        lambda book: book.import_files("party.csv", ignore_columns="Notes"),
        lambda book: book.create("other.woundbook", title=" "),
        lambda book: book.undo("5", reason="typo"),
        lambda book: book.status(at="3"),
        lambda book: book.status(["Bo"]),
        lambda book: book.log(limit=10**30),
        lambda book: book.replay(first=1.5),
        lambda book: book.record(HIT, after="3"),
        lambda book: book.record(HIT.replace(amount=-1)),
        lambda book: book.record(Note(text="a").replace(text="two\nlines")),
        lambda book: book.open(None),
        lambda book: book.open("other\0.woundbook"),
        lambda book: book.create("other\0.woundbook"),
        lambda book: book.backup("out\0.woundbook"),
        lambda book: book.export("out\0.jsonl"),
        lambda book: book.verify_file("out\0.jsonl"),
        lambda book: book.restore("out\0.jsonl", "other.woundbook"),
    ],
)
def test_a_bad_argument_is_invalid_and_leaves_nothing(book, call):
    with pytest.raises(Invalid):
        call(book)
    assert book.status().entry == 3
    assert not [*Path().glob("out*"), *Path().glob("other*")]


def test_a_reader_that_follows_another_writer_keeps_nothing_from_earlier_entries(book):
    def held_after(entries):
        for _ in range(entries):
            book.record(Note(text="later"))
            reader.players.player().view()
        kinds = (Character, CampaignReader)
        return sum(type(each) in kinds for each in gc.get_objects())

    book.record(FreeRoll(character="Bo", pool=3))
    gc.collect()
    with Woundbook.open("bot.woundbook") as reader:
        first = held_after(2)
        assert held_after(5) <= first


def test_a_copy_with_a_misspelt_field_fails():
    with pytest.raises(TypeError, match="amuont"):
        HIT.replace(amuont=0)


def test_a_bare_command_serves_as_an_order(book):
    outcome = book.amend(3, HIT.replace(amount=1), reason="typo")
    assert outcome.characters[0].lethal == 1


def test_an_outcome_outlives_its_book(book):
    with Woundbook.open("bot.woundbook") as other:
        other.record(FreeRoll(character="Bo", pool=1), Dice(faces=(2,)))
        other.undo()
        outcome = other.record(FreeRoll(character="Bo", pool=1), Dice(faces=(8,)))
    assert outcome.rolls[0].rethrow_of["id"] == "4.1"
    assert outcome.characters[0].name == "Bo"


def test_unused_dice_come_back_as_they_were_given(book):
    dice = Dice(character="Bo", purpose="care", successes=2)
    assert book.record(Advance(seconds=1), dice).unused_dice == [dice]


def test_two_books_can_export_to_one_folder_at_once():
    both_writing = Barrier(2, timeout=20)

    def export(name):
        with Woundbook.create(f"{name}.woundbook") as book:
            book.record(Note(text=name))
            book.on_progress(lambda done, total: both_writing.wait())
            return book.export(f"{name}.jsonl")

    with ThreadPoolExecutor() as threads:
        receipts = list(threads.map(export, "ab"))
    for name, receipt in zip("ab", receipts, strict=True):
        assert Woundbook.verify_file(f"{name}.jsonl", [receipt]).ok


def test_a_word_of_a_name_is_enough_only_when_asked_for(book):
    book.record(Add(name="Ana Ruiz"))
    hit = HIT.replace(character="ruiz")
    with pytest.raises(Refused):
        book.record(hit)
    with Woundbook.open("bot.woundbook", short_names=True) as short:
        short.record(hit)
        assert [c.lethal for c in short.status("ruiz", "bo").characters] == [2, 2]


def test_several_takes_only_what_one_typed_line_can_say():
    other = HIT.replace(character="Ana", amount=1)
    with pytest.raises(ValidationError, match="same commands"):
        Several(commands=[HIT, other])
    with pytest.raises(ValidationError, match="several injuries"):
        Several(commands=[HIT, Kill(character="Bo")])


def test_nobody_is_asked_for_an_npcs_roll(book):
    book.record_all([Add(name="Thug", role="npc"), HIT.replace(character="Thug")])
    asked = []
    outcome = book.record(Advance(seconds=86400), ask=lambda roll: asked.append(roll.roller))
    assert (asked, len(outcome.rolls)) == (["Bo"], 2)


def test_a_program_that_makes_no_reply_does_not_load_click():
    script = "import sys, ledger.api as api; print('click' in sys.modules, api.reply.__name__)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False reply\n"


def test_every_result_has_a_public_name(table):
    table.play("add Bo\ninjure Bo 1L\nroll Bo 2")
    with api.Woundbook.open(table.location) as book:
        status, preview = book.status(), book.undo(dry_run=True)
        results = [status, *status.characters, preview, preview.changes, book.verify()]
        results += [book.audit("4.1"), book.forecast("Bo"), book.commit_dice(), *book.luck()]
        results += [*book.log(), *book.replay(), *book.rolls()]
    assert {type(result).__name__ for result in results} <= set(api.__all__)
