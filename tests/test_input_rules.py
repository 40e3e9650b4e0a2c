"""Limits and Unicode rules apply to input, once, after normalising. Stored data is exempt."""

import json

import pytest
from pydantic import ValidationError

from ledger.domain.procedures.campaign import Note
from ledger.domain.procedures.conditions import AddCondition
from ledger.domain.procedures.damage import Injure
from ledger.domain.procedures.sheet import Add


@pytest.mark.parametrize(
    "words",
    [
        ["note", "a" * 1999 + "\u09df"],
        ["add", "a" * 79 + "\u09df"],
        ["condition", "add", "Bo", "a" * 79 + "ß"],
        ["undo", "2", "--yes", "--reason", "a" * 1999 + "\u09df"],
    ],
    ids=lambda words: words[0],
)
def test_text_that_normalising_makes_too_long_is_refused(table, words):
    assert "at most" in table.play("add Bo").refused(words, code=2)
    assert table.json("verify")["ok"]


def test_an_emoji_newer_than_this_python_is_not_blank(table):
    assert "\U0001fa77" in table.play("note \U0001fa77").ok("log")


@pytest.mark.parametrize("invisible", ["\u200b", "\u00ad", "\u2060", "\ufe0f", "\u3164"])
def test_a_name_that_differs_only_by_an_invisible_character_is_refused(table, invisible):
    table.play("add Bo\nadd Ana")
    assert "already a character named Bo" in table.refused(["add", f"B{invisible}o"])
    assert "already" in table.refused(["edit", "Ana", "--name", f"Bo{invisible}"])
    assert "blank" in table.refused(["add", invisible], code=2)


@pytest.mark.parametrize(
    ("model", "payload"),
    [
        (Note, '{"text": "%s"}' % ("a" * 2001)),
        (Note, '{"text": " "}'),
        (AddCondition, '{"character": 2, "condition": "Not Normalised"}'),
        (Injure, '{"character": 2, "amount": 101, "type": "lethal"}'),
        (Add, '{"name": "Bo", "sheet": {"stamina": 11}}'),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_stored_data_is_read_as_it_is(model, payload):
    stored = model.from_stored(payload)
    assert stored.model_dump(exclude_unset=True) == json.loads(payload)


def test_stored_data_must_still_have_the_right_shape():
    with pytest.raises(ValidationError):
        Injure.from_stored('{"character": 2, "amount": "many", "type": "lethal"}')
