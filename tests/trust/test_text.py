"""Whatever is recorded can be read again."""

from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from ledger.api import (
    Add,
    AddCondition,
    Edit,
    FreeRoll,
    Invalid,
    Note,
    Refused,
    Woundbook,
)
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.domain.events.campaign import Noted
from tests.table import Table

# Letters that grow or shrink when normalised or casefolded, and others that need escaping.
AWKWARD = "\u09df\ufb2c\u0344ßİﬃe\u0301\U0001fa77\U000e0001\u200b\u00a0 \"\\'\ud800\0"
TEXTS = st.builds(
    lambda padding, end: "a" * padding + end,
    st.sampled_from([0, 0, 77, 79, 1997, 1999]),
    st.text(AWKWARD, min_size=1, max_size=4) | st.text(min_size=1, max_size=6),
)
USES = (
    lambda book, text: book.record(Note(text=text)),
    lambda book, text: book.record(Add(name=text)),
    lambda book, text: book.record(Edit(character=2, name=f"{text[1:]}b")),
    lambda book, text: book.record(AddCondition(character=2, condition=text)),
    lambda book, text: book.record(FreeRoll(character=2, pool=1, about=text), note=text),
    lambda book, text: book.amend(3, Note(text=text), reason=text, note=text, yes=True),
    lambda book, text: book.undo(reason=text),
)


def test_any_accepted_text_is_read_back_exported_and_restored():
    numbers, accepted = count(), set()

    @settings(max_examples=settings().max_examples // 3)
    @given(TEXTS)
    @example("a" * 1999 + "\u09df")
    @example("a" * 79 + "ß")
    @example("\U0001fa77")
    def check(text):
        name = f"{next(numbers)}"
        try:
            book = Woundbook.create(name, title=text, by=text)
        except Invalid:
            book = Woundbook.create(name, by=text)
        with book:
            receipts = [book.record_all([Add(name="Bo"), Note(text="First.")]).receipt]
            for use in USES:
                with suppress(Invalid, Refused, ValidationError):
                    receipts.append(use(book, text).receipt)
                    accepted.add(use)
            written = list(book.log(limit=None)), book.status()
        with Woundbook.open(name) as book:
            book.export(f"{name}.jsonl")
        with Woundbook.restore(f"{name}.jsonl", f"{name}-copy") as copy:
            assert (list(copy.log(limit=None)), copy.status()) == written
            assert copy.verify(receipts, rules=True).faults == []
        assert Table(f"{name}-copy").rows() == Table(name).rows()

    check()
    assert accepted == set(USES)


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
@pytest.mark.parametrize("text", [5, "\ud800"])
def test_an_entry_that_could_not_be_read_back_is_not_committed(table, text):
    before, event = table.rows(), Noted(entry=2, at=0, text="Fine.").replace(text=text)
    with closing(CampaignRepository.open(table.location)) as repository:
        head, state = repository.load()
        with pytest.raises(Invalid, match="could not be read back"):
            repository.commit([PendingEntry(Note(text="Fine."), [event], 0)], state, after=head)
    assert table.rows() == before


@pytest.mark.parametrize("saved_as", ["utf-16", "utf-16-le"])
@pytest.mark.parametrize("option", ["", "--encoding cp1252"])
def test_a_utf_16_file_is_refused_with_the_encoding_to_give(table, saved_as, option):
    Path("fight.txt").write_text("add Bo", saved_as)
    assert "--encoding utf-16" in table.refused(f"run fight.txt {option}")
    table.play(f"run fight.txt --encoding {saved_as}\n= Bo 0/0/0")
