"""Checks that the corrected story leads to the same state as all that was recorded."""

from collections.abc import Iterable
from contextlib import suppress

from ledger.application.verifying.rules import check_rules
from ledger.application.verifying.verdict import Verdict
from ledger.domain.corrections import Correction, Patch, Redo, Undo
from ledger.domain.events.record import Entry, EntryRedone, EntryUndone, StoryPatched
from ledger.domain.events.table import EVENTS
from ledger.domain.world import World
from ledger.errors import Unavailable
from ledger.store.chain import Row
from ledger.store.mapper import TableMapper
from projections.story import Story


class StoryCheck:
    def __init__(self, verdict: Verdict, corrections: Iterable[Row], rules: bool) -> None:
        self.verdict, self.rules, self.world = verdict, rules, World()
        decode, events = TableMapper(EVENTS).decode, []
        for row in corrections:
            with suppress(Unavailable):  # the check of the record reports it
                events.append(decode(*row[2:]))
        self.story = Story(events) if events else None  # with no corrections, it is the record

    def tell(self, entry: Entry) -> None:
        if isinstance(entry.seal.command, Correction):
            self._check_target(entry, entry.seal.command)
        if self.story is None:
            return
        try:
            for passage in self.story.passages_at(entry):
                if self.rules:
                    check_rules(self.verdict, self.world, passage, "in the corrected story")
                for fact in passage.facts:
                    self.world.apply(fact)
        except Exception as error:  # a forged slot can fail in any way
            what = "the corrected story cannot be followed"
            self.verdict.fault(entry.seal.entry, "story", what, "events that apply", error)

    def _check_target(self, entry: Entry, command: Correction) -> None:
        """The log shows a correction's command, so that must be what its events do."""
        found: int | None
        match command, entry.events:
            case Undo(), [EntryUndone() as undo, *_]:
                found = undo.undone
            case Redo(), [EntryRedone() as redo, *_]:
                found = redo.redone
            case Patch(), [StoryPatched() as patch, *_]:
                found = patch.before or patch.slot
            case _:
                found = None
        what = "the entry that it corrects is not the one that its command names"
        self.verdict.compare(entry.seal.entry, "story", what, command.entry, found)

    def finish(self, last: int, recorded: World) -> None:
        if self.story:
            what = "the corrected story and the record lead to different states"
            self.verdict.compare(last, "story", what, vars(self.world), vars(recorded))
