"""With names, nobody else's sheet or history is in the file."""

import pytest

from ledger.api import Woundbook
from ledger.application.woundbook import repository_of
from ledger.report.build import build_report
from tests.report.chart import source

STORY = """
    add Bo --stamina 3
    add Anastasia --dexterity 4 --intelligence 4 --medicine 3
    add Villain --stamina 7 --size 9
    note "the butler did it"
    injure Villain 11 lethal --note "silver bullets"
    injure Bo 4 lethal --note "a fall"
    injure Anastasia 5 lethal
    activity Bo Villain bed-rest --note "they share a ward"
    treat first-aid Bo --by Anastasia --with field-kit --successes 0 --note "she is a ghoul"
    treat first-aid Villain --by Bo --successes 1
    heal Villain 1 bashing
    recover Villain --dice 1,2,3,4,5,6,7,7 --roll Bo:healing=8,1,1,1 --note "a secret night"
    amend 7 --reason "it was only three" --yes -- injure Bo 3 lethal
    amend 9 --reason "too weak to stand" --yes -- activity Bo Villain regular
    edit Villain --wits 9
    injure Bo 1 bashing --note "thrown by the villain"
    injure Villain 1 aggravated
    amend 18 --reason "he has fangs" --yes -- injure Bo 1 aggravated
    care begin Bo --by Anastasia
    treat first-aid Bo --by Anastasia --begin
    injure Anastasia 6 lethal
"""
SECRETS = [
    *("Villain", "of 16 Health", "11 lethal", "--stamina 7", "--wits 9", "--dexterity 4"),
    *(
        "butler",
        "silver",
        "share a ward",
        "ghoul",
        "secret night",
        "too weak",
        "thrown by",
        "a fall",
    ),
    *("fangs", "Dexterity 4", "Medicine 3", "wound penalty", "the medic is Dying", "cannot act"),
    *("5 lethal", "Anastasia is Dying"),
]


def test_a_chart_holds_only_the_named_characters(table):
    table.play(STORY)
    everyone, bos = source(table), source(table, "bo")
    assert [secret for secret in SECRETS if secret not in everyone] == []
    assert [secret for secret in SECRETS if secret in bos] == []
    assert "1,2,3,4,5,6,7,7" not in bos
    for kept in ("it was only three", "activity Bo regular", "first aid on someone else"):
        assert kept in bos


def test_the_report_data_itself_holds_no_secret(table):
    table.play(STORY)
    with Woundbook.open(table.location) as book:
        told = repr(build_report(repository_of(book), ["Bo"]))
    assert [s for s in (*SECRETS, "boxes=16", "'name': 'medicine'") if s in told] == []


@pytest.mark.parametrize(
    "names, arithmetic",
    [
        (["Bo"], "own dice 6 + field kit 2 = 8 dice"),
        (["Bo", "Anastasia"], "Dexterity 4 + Medicine 3 + field kit 2 - wound penalty 1 = 8 dice"),
    ],
)
def test_a_medic_who_is_left_out_shows_the_dice_as_one_sum(table, names, arithmetic):
    assert arithmetic in source(table.play(STORY), *names)


def test_the_forecast_keeps_the_pool_of_a_carer_who_is_left_out(table):
    table.play("add Bo\nadd Ana --medicine 3\ninjure Bo 2 lethal\ncare begin Bo --by Ana")
    assert "care by Ana (5 dice)" in source(table)
    assert "With light activity, care by Ana." in source(table, "Bo")
