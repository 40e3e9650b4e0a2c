"""Scenes are found where the corrected story has them."""

import pytest

from ledger.api import Woundbook

PLAYED = "add Bo\nscene Docks\ninjure Bo 1b\nscene Church\nadvance 5m"  # entries 2 to 6
WHY = "--reason slip --yes"


@pytest.mark.parametrize(
    ("corrections", "titles", "starts"),
    [
        ([], ["Docks", "Church"], [3, 5]),
        (["scene Morgue", "undo"], ["Docks", "Church"], [3, 5]),
        (["scene Morgue", "undo", "redo"], ["Docks", "Church", "Morgue"], [3, 5, 7]),
        ([f"undo 3 {WHY}"], ["Church"], [5]),
        ([f"undo 3 {WHY}", "undo"], ["Docks", "Church"], [3, 5]),
        ([f"amend 3 {WHY} -- scene Pier"], ["Pier", "Church"], [3, 5]),
        ([f"amend 3 {WHY} -- scene Pier", "undo"], ["Docks", "Church"], [3, 5]),
        ([f"insert --before 4 {WHY} -- scene Pier"], ["Docks", "Pier", "Church"], [3, 4, 5]),
        ([f"insert --before 4 {WHY} -- scene Pier", "undo"], ["Docks", "Church"], [3, 5]),
        ([f"move 3 --before 6 {WHY}"], ["Church", "Docks"], [5, 6]),
    ],
)
def test_scenes_follow_corrections(table, corrections, titles, starts):
    table.play("\n".join([PLAYED, *corrections]))
    with Woundbook.open(table.location) as book:
        assert [book.scene(title)[0] for title in titles] == starts
        assert book.scene("now") == book.scene(len(titles) + 1) == book.scene(titles[-1])
