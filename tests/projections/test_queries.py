"""The queries of the API: their arguments, and what they give."""

import re

import pytest

from ledger.api import Invalid, Woundbook
from ledger.domain.events.base import GameEvent
from ledger.domain.events.topics import EVENTS
from projections import narration


@pytest.fixture
def book(table):
    table.play("add Bo\ninjure Bo 2 lethal\nroll Bo 2 --dice 8,1")
    with Woundbook.open(table.location) as book:
        yield book


@pytest.mark.parametrize(
    ("query", "arguments"),
    [
        ("status", {"at": "3"}),
        ("status", {"at": 10**5000}),
        ("status", {"at_time": 1.5}),
        ("status", {"at": 2, "at_time": 0}),
        ("status", {"name": b"Bo"}),
        ("log", {"limit": 10**30}),
        ("log", {"limit": 0}),
        ("log", {"limit": "5"}),
        ("log", {"grep": 5}),
        ("log", {"name": ["Bo"]}),
        ("replay", {"first": "2"}),
        ("replay", {"last": -(10**30)}),
        ("rolls", {"name": 2.0}),
        ("luck", {"name": 2.0}),
        ("audit", {"roll_or_entry": 10**5000}),
        ("audit", {"roll_or_entry": None}),
    ],
    ids=lambda value: value if isinstance(value, str) else "-".join(value),
)
def test_a_malformed_argument_is_invalid(book, query, arguments):
    with pytest.raises(Invalid):
        getattr(book, query)(**arguments)


def test_every_event_has_a_sentence_or_is_listed_as_silent():
    with open(narration.__file__, encoding="utf-8") as source:
        mentioned = set(re.findall(r"\.([A-Z]\w+)", source.read()))
    events = {kind.__name__ for kind in EVENTS.values() if issubclass(kind, GameEvent)}
    assert events - mentioned == set()
