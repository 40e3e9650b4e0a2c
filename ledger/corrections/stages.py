"""Runs the stages of a correction, on a longer window each time that one is too small."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, tee
from typing import NamedTuple

from ledger import rules
from ledger.corrections.assign import assign_dice
from ledger.corrections.changes import Changes, Comparison
from ledger.corrections.edits import StoryEdit
from ledger.corrections.preview import changes_of, notices_of, questions_of
from ledger.corrections.queues import WindowTooSmall
from ledger.corrections.recompute import Recomputation, recompute
from ledger.corrections.story_reader import StoryReader
from ledger.corrections.window import Window, windows, windows_for
from ledger.domain.commands import Dice
from ledger.domain.events.base import Event
from ledger.domain.rolls import Check
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import Ask, PendingRoll, TableDice, Thrower


class Proposal(NamedTuple):
    """What to store, and what to tell the table. It has no events while a roll is `pending`.

    state: after the events.
    stopped: why the new command stopped the clock early.
    questions: why it needs confirmation, if it does.
    """

    events: list[Event]
    state: CampaignState
    stopped: str | None
    unused_dice: list[Dice]
    pending: PendingRoll | None
    changes: Changes
    questions: list[str]
    notices: list[str]


def run_stages(
    story: StoryReader,
    edit: StoryEdit,
    names: dict[int, str],
    thrower: Thrower | None,
    ask: Ask | None,
) -> Proposal:
    """With no `thrower` it is a dry run. `names` has everyone who was ever added."""
    window, result = _decide(windows_for(story, edit), edit, _Table(thrower, ask))
    unedited = None
    if any(old.rules != rules.VERSION for old, _ in result.slots):
        same_slots = windows(story, window.old, window.first, result.last, [])
        _, unedited = _decide(same_slots, None, _Table(None, None))
    events, state = list[Event](), window.final
    if not result.pending:
        events += Comparison(window.entry, result.slots).events(edit)
        events += state.compensation(result.new_state, window.entry)
        state = result.new_state
    changes = changes_of(window, edit, result, unedited, names)
    return Proposal(
        events,
        state,
        result.live.stopped if result.live else None,
        result.unused_dice,
        result.pending,
        changes,
        questions_of(window, edit, result, changes),
        notices_of(edit, result),
    )


def _decide(
    growing: Iterator[Window], edit: StoryEdit | None, table: "_Table"
) -> tuple[Window, Recomputation]:
    while True:
        window = next(growing)
        with suppress(WindowTooSmall):
            return window, recompute(window, assign_dice(window, edit), table.dice_for(window))


class _Table:
    """Repeats its faces and answers for each window, so that no die is thrown or asked twice."""

    def __init__(self, thrower: Thrower | None, ask: Ask | None) -> None:
        self._thrower, self._ask = thrower, ask
        self._faces: list[Iterator[int]] = []
        self._answers: list[Dice | None] = []

    def dice_for(self, window: Window) -> TableDice:
        throws, questions = count(), count()

        def throw(check: Check, roll_id: str) -> Iterator[int]:
            if (number := next(throws)) == len(self._faces) and self._thrower:
                self._faces.append(self._thrower(check, roll_id))
            self._faces[number], faces = tee(self._faces[number])
            return faces

        def ask(roll: PendingRoll) -> Dice | None:
            if (number := next(questions)) == len(self._answers) and self._ask:
                self._answers.append(self._ask(roll))
            return self._answers[number]

        player_dice = window.final.campaign.settings.player_dice == "on"
        return TableDice(window.entry, (), self._thrower and throw, self._ask and ask, player_dice)
