"""Rolls, singly and in lists."""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING

from ledger.cli.screen import beside, say
from ledger.rules.time import format_time
from ledger.rules.track import Track
from projections.rolls import RollRecord

if TYPE_CHECKING:
    from projections.luck import Luck

_SOURCES = {"ledger": "Ledger dice", "typed": "Table dice", "mixed": "Table and ledger* dice"}
_COLOURS = {"exceptional": "green", "success": "green", "dramatic-failure": "red"}


def thrown(roll: RollRecord) -> str:
    """Table dice 8 3 10>7: 2 successes."""
    if roll.source == "called":
        return f"Called out: {roll.result}"
    star = "*" if roll.source == "mixed" else ""
    dice = (
        ">".join(f"{face}{star if index >= typed else ''}" for index, face in enumerate(die))
        for die, typed in zip(roll.dice, roll.typed, strict=False)
    )
    return f"{_SOURCES[roll.source]} {' '.join(dice)}: {roll.result}"


def show_roll(roll: RollRecord, track: Track | None) -> None:
    beside(f"Roll {roll.id}: {roll.title}", track, 4)
    say(roll.arithmetic, 6)
    say(thrown(roll), 6, fg=_COLOURS.get(roll.outcome))
    for remark in roll.remarks:
        say(f"({remark})", 6, fg="yellow")


def show_rolls(rolls: Iterable[RollRecord], start: datetime | None) -> None:
    roll = None
    for roll in rolls:
        title = f"~~{roll.title}~~" if roll.voided else roll.title
        say(
            f"{roll.id:>6}  {title}, at {format_time(roll.clock, start)}",
            hang=8,
            bold=not roll.voided,
        )
        say(f"Pool {roll.pool}. {thrown(roll)}", 8, dim=roll.voided)
        for remark in roll.remarks:
            say(remark, 8, fg="yellow")
    if roll is None:
        say("No rolls yet.")


def show_luck(groups: "list[Luck]") -> None:
    from projections.luck import FEWEST_FACES, SUSPICIOUS

    if not groups:
        say("No rolls yet.")
        return
    say("Roller        Source   Rolls  Successes  Expected  Faces  Fairness", bold=True)
    for luck in groups:
        p_value = "" if luck.p_value is None else f" (p={luck.p_value:.3f})"
        if len(luck.roller) > 13:
            say(luck.roller)
        say(
            f"{luck.roller if len(luck.roller) <= 13 else '':<14}{luck.source:<8}{luck.rolls:>6}"
            f"{luck.successes:>11}{luck.expected:>10.1f}{sum(luck.faces):>7}  "
            f"{luck.verdict}{p_value}",
            fg="yellow" if luck.verdict == "uneven" else None,
        )
    say()
    say(
        f"Fairness is a chi-squared test of the faces, and needs {FEWEST_FACES} of them. Fair dice "
        f"come out uneven (p below {SUSPICIOUS}) once in {1 / SUSPICIOUS:.0f} tests. "
        "Voided rolls count, since they were thrown.",
        hang=0,
        dim=True,
    )
