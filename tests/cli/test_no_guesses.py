"""What could mean two things is refused, and a retyped command loses nothing unsaid."""

import pytest

from ledger.api import Add, FreeRoll, Sheet, Woundbook
from tests.table import unwrapped


@pytest.fixture
def table(table):
    table.ok("run -", "add Bo --sta 3 --dex 4 --npc\nadd 'Ana Ruiz' --med 2\ninjure Bo 3L")
    return table


@pytest.mark.parametrize(
    ("line", "code", "both_ways"),
    [
        ("advance 1M", 2, "1m or 1mo"),
        ("advance --to 1h2M", 2, "2m or 2mo"),
        ("poison Bo grave --every 1M", 2, "1m or 1mo"),
        ("condition add Bo Stunned --for 1M", 2, "1m or 1mo"),
        ("status --at-time 1M", 2, "1m or 1mo"),
        ("condition add bo ana", 1, "the Condition is missing"),
        ("tilt bo 'ana ruiz'", 1, "the Condition is missing"),
        ("tilt bo unconcious", 1, "Unconscious has"),
        ("tilt bo 2t", 1, "--for"),
        ("advance --to 9am", 1, "woundbook date"),
        ("date Monday March 4, 2014", 2, "is a Tuesday"),
        ("bo poisoned", 2, "moderate or grave"),
        ("treat bo --by ana", 1, "first-aid or emergency"),
        ("injure bo 1L gun melee", 2, "both gun and melee"),
        ("injure bo 1L --piercing 1", 2, "gun or melee"),
        ("dice seed marm\u0430lade", 2, "a to z"),
        ("amend 2 --reason x roll Bo 4 --public", 2, "Put --"),
    ],
)
def test_it_is_refused(table, line, code, both_ways):
    assert both_ways in table.refused(line, code)


def test_a_condition_may_have_a_characters_name_once_confirmed(table):
    table.play("condition add bo ana --yes\n= Bo 0/3/0 ana")


def test_the_date_is_set_later_as_an_entry(table):
    table.play("advance 2h\ndate Tuesday March 4, 2014 8am\nadvance --to 9am\n= clock 3h")
    assert table.json("status")["start"] == "2014-03-04T06:00:00"
    assert table.play("undo\nundo").json("status")["start"] is None


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("note Thug #2 runs off", "Thug #2 runs off"),
        ("note C# lessons # a comment", "C# lessons"),
        ("  #a comment\nnote done #", "done"),
    ],
)
def test_a_comment_in_a_file_starts_a_line_or_has_space_on_both_sides(table, line, note):
    table.ok("run -", line)
    with Woundbook.open(table.location) as book:
        assert book.command(5).text == note


@pytest.mark.parametrize(
    ("answers", "faces", "successes"),
    [("1\nf\n", [1], 0), ("1\ns\n", [], 1), ("0\nf\n", [10], 1), ("0\ns\n", [], 0)],
)
def test_one_or_zero_for_one_die_is_asked_about(table, answers, faces, successes):
    [roll] = table.json("roll ana 0 --ask", answers)["rolls"]
    assert (roll["faces"], roll["successes"]) == (faces, successes)


def test_replacing_a_recorded_roll_needs_confirmation(table):
    table.play("advance 1d --roll Bo:healing=0s")
    table.play("! amend 5 --reason x -- advance 1d --roll Bo:healing=3s")


@pytest.mark.parametrize("words", ["-- add Bo --med 3", "--med 3", "--medicine=3"])
def test_an_amended_add_keeps_what_is_left_out(table, words):
    bo = table.play(f"amend 2 --reason x {words}").character("Bo")
    assert [bo["sheet"][trait] for trait in ("stamina", "dexterity", "medicine")] == [3, 4, 3]
    assert bo["role"] == "npc"
    assert table.play("amend 2 --reason x --pc").character("Bo")["role"] == "pc"


def test_an_amended_edit_keeps_what_is_left_out(table):
    table.play("edit Bo --wits 4 --armor flak\namend 5 --reason x -- edit Bo --res 3")
    bo = table.character("Bo")
    assert (bo["sheet"]["wits"], bo["sheet"]["resolve"], bo["armor"]["general"]) == (4, 3, 2)


def test_a_program_keeps_what_it_leaves_out_too(table):
    with Woundbook.open(table.location) as book:
        [bo] = book.amend(2, Add(name="Bo", sheet=Sheet(dexterity=2)), reason="x").characters
        assert (bo.role, bo.sheet["stamina"], bo.sheet["dexterity"]) == ("npc", 3, 2)
        book.record(FreeRoll(character="Bo", pool=2, secret=True))
        book.amend(6, FreeRoll(character="Bo", pool=1), reason="x", yes=True)
        assert book.command(6).secret


def test_one_option_of_any_command_is_amended(table):
    table.play("treat first-aid bo --by ana --with field-kit --penalty noise --successes 1")
    table.play(
        "amend 5 --with first-aid-kit --reason x --yes\namend 5 --staff doctor --reason x -y"
    )
    assert table.json("replay --from 5")["entries"][0]["command"] == (
        "treat first-aid Bo --staff doctor --with first-aid-kit --penalty noise"
    )
    table.play("= Bo 1/2/0")


def test_the_preview_names_each_option_that_is_dropped(table):
    table.play("treat first-aid bo --by ana --with field-kit --rote --successes 1")
    line = "amend 5 --reason x --dry-run -- treat first-aid bo --by ana"
    assert table.json(line)["changes"]["dropped"] == ["--with field-kit", "--rote"]
    assert "--with field-kit, --rote" in unwrapped(table.ok(line))


@pytest.mark.parametrize(
    "line", ["roll Bo 3", "roll Bo stamina", "poison Bo grave", "condition add Bo Ana Cursed"]
)
def test_a_secret_stays_so_until_it_is_made_public(table, line):
    def command():
        return table.json("replay --from 5")["entries"][0]["command"]

    table.play(f"{line} --secret\namend 5 --reason x --yes -- {line} --note retyped")
    assert "--secret" in command()
    table.play("amend 5 --public --reason x --yes")
    assert "--secret" not in command()
    assert "--public" not in table.json("log")["entries"][-1]["command"]


def test_a_line_past_the_limit_is_refused_before_its_commands_are_made(table, monkeypatch):
    from ledger.api import Injure

    made = []
    monkeypatch.setattr(Injure, "check_input", lambda self: made.append(self))
    names = [f"Thug{number}" for number in range(498)]
    assert "2,000" in table.refused(["injure", *names, *["1b"] * 5000], 2)
    assert len(made) <= 2001
