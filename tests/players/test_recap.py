"""The recap: what it says, which entries it covers, and that it is safe to paste."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from ledger.api import Woundbook
from ledger.players.recap import last_game
from ledger.woundbook import reader_of
from tests.players.chart import recap

GAME = """
    add Bo --stamina 3
    add Ana --medicine 3
    injure Bo 4 lethal
    condition add Bo shaken
    treat first-aid Bo --by Ana --successes 1
    activity Bo bed-rest
    amend 4 --reason "a graze" --yes -- injure Bo 3 lethal
"""


def test_a_recap_gives_the_game_the_track_the_next_roll_the_corrections_and_the_receipt(table):
    receipt = table.play(GAME).last["receipt"]
    bo = table.character("Bo")
    text = recap(table)
    assert text.index("**Bo** `[X][X][/][ ][ ][ ][ ][ ]`") < text.index("**Ana**")
    for line in (
        "- Took 3 lethal. Changed 1 lethal to bashing.",
        "- Conditions gained: Shaken.",
        "- Rolls by Ana, first aid on Bo: 1 success (6.1).",
        "- Now: 2 lethal, 1 bashing (8 Health); Willpower 4 of 4; Shaken.",
        f"- Next roll: healing bashing, {bo['next_healing_pool']} dice, in 14m (at 18m).",
        '(injure Bo 4 lethal is now injure Bo 3 lethal). Reason: "a graze".',
    ):
        assert line in text
    assert text.endswith(f"Receipt `{receipt}`")
    assert table.ok("recap").strip() == text


def test_since_names_the_first_entry(table):
    text = recap(table.play(GAME), "Bo", "--since", "7")
    assert "recap of entries 7 to 8" in text
    assert "No wounds or rolls" in text
    assert "Amended entry 4" in text
    assert "Now: 2 lethal, 1 bashing" in text
    assert "no entry 99" in table.refused("recap --since 99")


@pytest.mark.parametrize(
    "hours, first", [((0, 1, 6, 11), 1), ((0, 7, 8, 14), 4), ((0, 7, 14, 15), 3)]
)
def test_the_last_game_begins_after_the_last_gap_of_six_hours(table, monkeypatch, hours, first):
    table.play("add Bo\ninjure Bo 1 lethal\ninjure Bo 2 bashing")
    with Woundbook.open(table.location) as book:
        reader = reader_of(book)
        seals = [
            reader.seal(entry).replace(
                typed_at=datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=h)
            )
            for entry, h in enumerate(hours, 1)
        ]
        reader.head = seals[-1]
        monkeypatch.setattr(reader, "seal", lambda entry: seals[entry - 1])
        assert last_game(reader) == first


def test_danger_and_each_roll_that_is_due_are_given(table):
    text = recap(
        table.play("""
        add Bo
        add Cy --resolve 3
        add Di
        add Vlad --healing manual
        injure Bo 7 lethal
        treat dying Bo --staff doctor --begin
        injure Cy 1 bashing
        poison Cy grave --every 5m
        kill Di
        injure Vlad 7 lethal
    """)
    )
    for line in (
        "Dies in 7m without help.\n- Next roll: aid for Dying by doctor, 5 dice, in 1m",
        "Next roll: resisting grave poison, 5 dice, in 5m (at 5m).\n- Then: healing bashing",
        "Died in entry 10.\n- Now: dead.",
        "No natural healing rolls.",
    ):
        assert line in text


def test_many_rolls_take_a_few_lines(table):
    text = recap(table.play("add Bo --stamina 10 --resolve 10\npoison Bo moderate\nadvance 1h"))
    assert "And 56 other rolls." in text
    assert len(text.splitlines()) < 15


def test_a_long_recap_is_split_and_loses_nothing(table):
    table.play(f"add Bo --count 30\nnote {'*' * 2000}\nnote {'🩸' * 2000}")
    messages = table.json("recap")["messages"]
    assert all(len(message.encode("utf-16-le")) <= 4000 for message in messages)
    text = "\n".join(messages)
    assert (text.count("\\*"), text.count("🩸"), text.count("Now: ")) == (2000, 2000, 30)
    assert f"Message 2 of {len(messages)}" in table.run("recap").stderr


@pytest.mark.parametrize(
    "text",
    [
        *("@everyone", "<@123>", "<#123>", "**b** _i_ ~~s~~", "||spoiler||", "`code`", "# head"),
        *("[a](http://b.c)", "www.b.c", "> quote", ":skull:", "&amp;", "\\*"),
    ],
)
def test_users_text_cannot_act_as_markdown_or_mention_anyone(table, text):
    table.ok(["add", text])
    table.ok(["injure", text, "2", "lethal", "--note", text])
    table.ok(["roll", text, "2", "--for", text])
    table.ok(["condition", "add", text, text])
    table.ok(["undo", "3", "--reason", text, "--yes"])
    table.ok(["note", text])
    shown = recap(table)
    unescaped = re.sub(r"\\.", "", shown)
    own_markup_removed = re.sub(r"(?m)^\*\*(.*?)\*\*|`[][ ]+`$|`\d+-\w+`$", r"\1", unescaped)
    assert not re.search(r"[*_~|`\[\]<>#&]|@\w|://|:\w+:|www\.\w", own_markup_removed)
    assert re.sub(r"\\(.)|\u200b", r"\1", shown).count(text) >= 4


def test_a_right_to_left_name_is_isolated(table):
    assert "**\u2068משה\u2069**" in recap(table.play("add משה"))
