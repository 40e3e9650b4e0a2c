"""What a script's own `=` lines cannot see."""

from itertools import pairwise

from ledger.text.times import duration


def rolled(table, *keys):
    """The rolls of the last command played, each as its purpose or as the keys asked for."""
    if not keys:
        return [roll["purpose"] for roll in table.last["rolls"]]
    return [tuple(roll[key] for key in keys) for roll in table.last["rolls"]]


def tally(table, name="Bo"):
    """The open tests, as successes and target."""
    return [(test["successes"], test["target"]) for test in table.character(name)["tests"]]


def under_way(table, name="Bo"):
    return [treatment["kind"] for treatment in table.character(name)["treatments"]]


def waits(table, line, times):
    """How long the clock moves each time that a command is repeated."""
    clocks = [table.json("status")["clock"], *(table.json(line)["clock"] for _ in range(times))]
    return [after - before for before, after in pairwise(clocks)]


def durations(words):
    return [duration(word) for word in words.split()]
