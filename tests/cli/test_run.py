from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

SCRIPT = """# The ambush
add "Dr. O'Neil" --medicine 2
add D'Arcy

injure D'Arcy 3 lethal --note "shot #2"  # by the sniper
woundbook treat first-aid d'arcy --by "dr. o'neil" --successes 1
note D'Arcy's arm is in Ana's sling
"""


@pytest.mark.parametrize(
    "saved",
    [
        SCRIPT.encode(),
        SCRIPT.replace("\n", "\r\n").encode("utf-8-sig"),
        SCRIPT.replace(' "', " \u201c").replace('"', "\u201d").encode(),
        SCRIPT.replace(" ", "\u00a0").encode(),
    ],
    ids=["plain", "windows", "word processor", "web page"],
)
def test_each_line_is_an_entry_however_the_file_was_saved(table, saved):
    Path("fight.txt").write_bytes(saved)
    assert table.json("run fight.txt")["entry"] == 6
    table.play("= D'Arcy 1/2/0")
    log = table.json("log")["entries"]
    assert log[3]["note"] == "shot #2"
    assert log[5]["command"] == "note \"D'Arcy's arm is in Ana's sling\""


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("injure Cy 1 lethal", 1, "no character named 'Cy'"),
        ("injure Bo 1 letal", 2, "'letal' is not bashing"),
        ('note "unclosed', 2, "not closed"),
        ("status", 2, "not a command that records"),
        ("rules", 2, "not a command that records"),
        ("injure Bo 1 b --help", 2, "--help"),
        ("advance 1d --dry-run", 2, "for a whole file"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_recorded(table, line, code, words):
    message = table.refused("run -", code, input=f"add Bo\n\n{line}\n")
    assert "Line 3: " in message and words in message


def test_a_clock_that_stops_early_is_a_refusal_unless_the_line_has_yes(table):
    script = "add Bo\ninjure Bo 1 lethal\nadvance 1w --roll Bo:healing=dramatic"
    assert "Line 3: The clock stopped early" in table.refused("run -", input=script)
    assert "Put --yes on that line" in table.refused("run - --yes", input=script)
    assert "Health Crisis" in table.json("run -", input=f"{script} --yes")["stopped"]


def test_yes_confirms_for_every_line(table):
    script = "add Bo\ninjure Bo 7 lethal\nadvance 2m"
    assert "someone Dying" in table.refused("run -", input=script)
    assert table.json("run - --yes", input=script)["clock"] == 120


def test_curled_quotes_inside_straight_ones_are_text(table):
    table.ok("run -", input="note 'she said \u201cno\u201d'")
    assert "\u201cno\u201d" in table.ok("log")


@pytest.mark.parametrize(
    ("saved", "code", "words"),
    [
        ("add Zo\u00eb".encode("cp1252"), 1, "not UTF-8"),
        ("add Bo".encode("utf-16"), 1, "not UTF-8"),
        (b"# nothing\n", 2, "no command"),
        (b"note x\n" * 100_001, 2, "100,000 lines"),
        (b"x" * 20_000_001, 2, "20 MB"),
    ],
    ids=["latin", "utf-16", "empty", "long", "large"],
)
def test_a_file_that_cannot_be_run_says_why(table, saved, code, words):
    Path("fight.txt").write_bytes(saved)
    assert words in table.refused("run fight.txt", code)


WORDS = """add edit injure heal treat care begin stop first-aid roll advance recover rules note
    poison grave condition activity willpower Bo 1 -1 0 1d next lethal mishap -- - ' " \\ # --by
    --staff nurses --dice --roll Bo:care=1s --to --note --yes --gain --name --json"""


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=4), max_size=7))
def test_any_line_is_run_or_refused(table, line):
    script = f"add Bo\n{' '.join(line)}".encode(errors="replace")
    assert table.run("run - --dry-run", input=script).exit_code in (0, 1, 2)


def test_encoding_names_how_the_file_is_decoded(table):
    Path("fight.txt").write_bytes("add Zo\u00eb".encode("cp1252"))
    assert "--encoding cp1252" in table.refused("run fight.txt")
    table.play("run fight.txt --encoding cp1252\n= Zo\u00eb 0/0/0")
