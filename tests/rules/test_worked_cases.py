from pathlib import Path

import pytest


def cases(file):
    _, *found = Path(__file__).with_name(file).read_text().split("\n== ")
    return dict(case.split("\n", 1) for case in found)


WORKED, RECORDED = cases("worked_cases.txt"), cases("recorded_cases.txt")
END_TO_END = RECORDED | {
    name: WORKED[name] for name in ("first aid", "care adds dice, up to Stamina", "a gunfight")
}


@pytest.mark.parametrize("name", WORKED)
def test_a_worked_case(game, name):
    game.play(WORKED[name])


@pytest.mark.parametrize("name", END_TO_END)
def test_a_case_through_the_command_line_and_the_store(table, name):
    assert table.play(END_TO_END[name]).json("verify --rules")["faults"] == []


def test_a_dry_run_of_recover_shows_that_characters_pool(table):
    table.play("add Bo --stamina 3\nadd Ana\ninjure Ana 1b\ninjure Bo 1L\nrecover Bo --dry-run")
    assert (table.last["pending"]["patient"], table.last["pending"]["pool"]) == ("Bo", 3)


def test_one_piece_of_equipment_counts(table):
    table.play("add Bo\ninjure Bo 1L")
    table.refused("treat first-aid Bo --staff doctor --with field-kit --with facility", code=2)


def test_the_status_gives_final_death_as_a_vampires_cause(table):
    death = table.play("add Vic --healing vampire\ninjure Vic 7a").character("Vic")["death"]
    assert (death["cause"], death["text"]) == ("final-death", "Final Death")
