import pytest

from tests.table import Table, unwrapped


@pytest.fixture
def table(table):
    return table.play("""
        add Bo
        injure Bo 4 lethal
        recover Bo --dice 8,1
        injure Bo 1 bashing
        amend 3 --reason "2, not 4" --yes -- injure Bo 2 lethal
        undo 5 --reason missed
        insert --before 4 --reason forgot --yes -- activity Bo regular
    """)


def wounds(table, options):
    [character] = table.json(f"status {options}")["characters"]
    return character["bashing"], character["lethal"]


def test_status_at_an_entry_is_as_the_table_saw_it(table):
    assert [wounds(table, f"--at {n}") for n in (3, 5, 6, 7)] == [(0, 4), (1, 3), (1, 1), (0, 1)]


def test_status_at_a_time_is_in_the_corrected_story_with_that_instant_settled(table):
    times = ("0s", "23h59m59s", "1d")
    assert [wounds(table, f"--at-time {time}") for time in times] == [(0, 2), (0, 2), (0, 1)]
    assert "forecast" in table.refused("status --at-time 2d")


def test_replay_tells_the_corrected_story(table):
    assert [entry["entry"] for entry in table.json("replay Bo")["entries"]] == [2, 3, 8, 4]
    told = table.ok("replay Bo")
    assert "Bo takes 2 lethal." in told and "takes 4" not in told
    assert "inserted by #8 (storyteller: forgot)" in told


def test_replay_as_recorded_shows_the_mistake_and_its_compensation(table):
    told = table.ok("replay Bo --as-recorded")
    assert told.index("Bo takes 4 lethal.") < told.index("Bo's state was corrected")


def test_the_log_marks_what_was_corrected_by_whom_and_why(table):
    log = unwrapped(table.ok("log"))
    assert "injure Bo 4 lethal amended by #6 (storyteller: 2, not 4)" in log
    assert "~~injure Bo 1 bashing~~ voided by #7 (storyteller: missed)" in log
    assert [entry["entry"] for entry in table.json("log")["entries"] if entry["voided"]] == [5]


def test_a_replaced_roll_keeps_its_id_and_counts_as_voided(table):
    old, new = table.json("rolls")["rolls"]
    assert (old["id"], old["voided"], old["replaced_by"]) == ("4.1", True, "8.1")
    assert (new["id"], new["voided"], new["replaces"]) == ("8.1", False, "4.1")
    assert "replaced with 8.1 by #8 (storyteller: forgot)" in table.ok("rolls")


@pytest.mark.parametrize(
    ("correction", "hour"),
    [
        ("amend 3 {} -- advance 2h", 3),
        ("insert --before 5 {} -- advance 4h\nmove 5 --before 4 {}", 1),
        ("insert --before 5 {} -- advance 4h\ninsert --before 5 {} -- kill Cy", 6),
        ("insert --at 30m {} -- note inside\nundo", 2),
        ("amend 3 {} -- advance 2h\ninsert --before 4 {} -- advance 4h\nundo", 3),
    ],
)
def test_a_death_has_its_time_on_the_corrected_clock(correction, hour):
    table = Table("deaths.woundbook").play("init\nadd Cy\nadvance 1h\nadvance 1h\nkill Cy")
    table.play(correction.replace("{}", "--reason test --yes"))
    assert table.character("Cy")["death"]["clock"] == hour * 3600
