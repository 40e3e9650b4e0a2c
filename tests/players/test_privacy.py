"""What the chart and the recap leave out."""

import shlex
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.api import Woundbook
from ledger.players.build import build_report
from ledger.players.visibility import Selection
from ledger.woundbook import reader_of
from tests.players.chart import recap, source, words
from tests.table import Table, unwrapped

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
    *("butler", "silver", "share a ward", "ghoul", "secret night", "too weak", "thrown by"),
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
    assert "a fall" not in bos
    assert "a fall" in source(table, "bo", "--notes")


def test_the_report_data_itself_holds_no_secret(table):
    table.play(STORY)
    with Woundbook.open(table.location) as book:
        told = repr(build_report(reader_of(book), Selection(["Bo"])))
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


@pytest.fixture(params=[words, recap])
def read(request):
    """The two share one rule, so they share these tests."""
    return request.param


def test_the_default_is_the_player_characters(table, read):
    table.play("add Bo\nadd Thug --npc\nadd Elder\nretire Elder\nadd Ghost --npc\nundo")
    assert "Bo" in read(table)
    assert [name for name in ("Thug", "Elder", "Ghost") if name in read(table)] == []
    assert all(name in read(table, "--all") for name in ("Bo", "Thug", "Elder", "Ghost"))
    assert "Thug" in read(table, "Thug")


def test_notes_are_left_out_when_anyone_is(table, read):
    table.play("add Bo\ninjure Bo 1 lethal --note rifle\nnote midnight")
    assert all(note in read(table) for note in ("rifle", "midnight"))
    table.play("add Thug --npc\ninjure Thug 1 lethal --note silver")
    assert not any(note in read(table) for note in ("rifle", "midnight"))
    asked = read(table, "--notes")
    assert ("rifle" in asked, "midnight" in asked, "silver" in asked) == (True, True, False)


@pytest.mark.parametrize("line", ["report -o chart.html", "recap"])
def test_the_command_says_which_free_text_remains(table, line):
    table.play("add Bo")
    assert "free text" not in table.run(line).output
    table.play("add Thug --npc")
    said = unwrapped(table.run(line).output)
    assert "Notes are left out" in said
    assert "correction reasons, Condition names" in said
    assert table.json(f"{line} --notes")["free_text"][0] == "notes"
    assert "Give one or the other" in table.refused(f"{line} Bo --all", code=2)


def test_a_secret_roll_appears_only_with_all(table, read):
    table.play("""
        add Bo
        roll Bo 2 --for ambush --secret --dice 7,3 --note lurking
        undo --reason smudged
        roll Bo 2 --for ambush --secret --dice 7,4
        amend 5 --reason overlooked --yes -- roll Bo 3 --for ambush --secret
        roll Bo 1 --for glimpse --dice 2
        amend 7 --reason hushed --yes -- roll Bo 1 --for glimpse --secret
        roll Bo 2 --for climbing --dice 8,2
    """)
    hidden = ("ambush", "smudged", "overlooked", "glimpse", "hushed")
    for options in ((), ("Bo", "--notes")):
        shown = read(table, *options)
        assert [text for text in (*hidden, "lurking", "7,3") if text in shown] == []
        assert "climbing" in shown
    assert [text for text in hidden if text not in read(table, "--all")] == []


def test_a_left_out_medic_keeps_the_name_used_at_the_time(table, read):
    shown = read(
        table.play("""
        add Bo
        add Stranger --npc --medicine 4
        injure Bo 6 aggravated
        care begin Bo --by Stranger
        treat emergency Bo --by Stranger --begin --successes 1
        edit Stranger --name Dracula
        advance 1d
    """)
    )
    assert "Stranger, emergency care on Bo" in shown
    assert "care by Stranger" in shown
    assert "Dracula" not in shown


def test_an_entry_for_several_characters_shows_only_those_who_are_in(table):
    table.play("""
        add Bo
        add Thug --count 3 --npc
        injure Thug1 Bo Thug2 2L 1b
        condition add Thug3 Bo stunned --for 2t
        undo 4 --reason "Thug1 ducked" --yes
    """)
    bos, thugs = words(table), words(table, "Thug2")
    assert "Thug" not in bos
    assert "injure Bo 2 lethal 1 bashing" in bos
    assert "condition add Bo stunned --for 6s" in bos
    assert "add Thug2 --npc" in thugs
    assert [name for name in ("Thug1", "Thug3", "--count") if name in thugs] == []


def secret(prefix):
    letters = st.text("qxzjж影ש", min_size=3, max_size=6)
    return letters.map(lambda text: prefix + text)


@settings(max_examples=20)
@given(
    st.fixed_dictionaries(
        {key: secret(key) for key in ("lurker", "later", "curse", "note", "about", "reason")}
    ),
    st.fixed_dictionaries(
        {trait: st.integers(6, 10) for trait in ("stamina", "dexterity", "wits", "medicine")}
    ),
    st.lists(st.integers(0, 17), min_size=8, max_size=20),
    st.booleans(),
)
def test_nothing_about_a_left_out_character_is_shown(secrets, sheet, choices, by_role):
    lines = [
        "injure Bo 1 lethal --note '{note} {lurker}'",
        "injure Bo {lurker} 1 bashing --note {note}",
        "injure {medic} 13 bashing",
        "condition add {medic} frustrated",
        "condition add {medic} {lurker} {curse}",
        "edit {medic} --name {later}",
        "note '{note} {later}'",
        "roll {medic} 3 --for {about}",
        "roll Bo 3 --secret --for {about}",
        "treat first-aid {lurker} --by Bo --successes 1 --note {note}",
        "advance 1d --yes --note {note}",
        "activity {lurker} Bo bed-rest",
        "amend 4 --reason {reason} --yes -- add {lurker} --size 23 {role}",
        "amend 3 --reason {reason} --yes -- add Medic --medicine 9 --size 17 {role}",
        "undo",
        "kill {medic} --yes",
        "treat first-aid Bo --by {medic} --specialty --willpower --successes 1",
        "care begin Bo --by {medic}",
    ]
    traits = " ".join(f"--{trait} {dots}" for trait, dots in sheet.items())
    words_in_lines = {**secrets, "role": "--npc" if by_role else "", "medic": "Medic"}
    with TemporaryDirectory() as folder:
        table = Table(f"{folder}/campaign.woundbook")
        table.play(
            f"""
            init
            add Bo --stamina 4
            add Medic {traits} --size 17 {{role}}
            add {{lurker}} {traits} --size 19 {{role}}
            injure Bo {{lurker}} 4 lethal
            condition add Medic frustrated
            {lines[16]}
            {lines[17]}
            advance 1s
            """.format(**words_in_lines)
        )
        for choice in choices:
            medic = table.json("status --all")["characters"][1]["name"]
            if choice < 16 or medic == "Medic":  # a later name may be shown once it is used
                line = lines[choice].format(**words_in_lines | {"medic": shlex.quote(medic)})
                if line != "undo" or table.json("status")["entry"] == 10:
                    table.run(line)  # some are refused
        names = () if by_role else ("Bo",)
        chart, messages = words(table, *names), recap(table, *names)
        everything = (source(table, *names) + messages).casefold()
    assert "Medic, first aid on Bo" in chart
    assert "own dice" in chart
    assert [text for text in secrets.values() if text.casefold() in everything] == []
    sheet_words = [f"{trait.title()} {dots}" for trait, dots in sheet.items()]
    sheet_words += ["Medicine 9", "Frustrated", "specialty", "--willpower", "--size", "--medicine"]
    assert [text for text in sheet_words if text in chart + messages] == []


def test_an_npc_who_was_first_added_as_a_player_character_by_mistake_is_left_out(table, read):
    table.play("add Bo\nadd Villain\ncondition add Villain possessed\nundo\nundo")
    shown = read(table.play("add Villain --npc"))
    assert "Villain" not in shown and "ossessed" not in shown
