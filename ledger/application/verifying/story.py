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
    """Folds the story only where it has parted from the record. Elsewhere they are one fold."""

    def __init__(
        self, verdict: Verdict, recorded: World, corrections: Iterable[Row], rules: bool
    ) -> None:
        self.verdict, self.recorded, self.rules = verdict, recorded, rules
        self.apart: World | None = None
        decode, events = TableMapper(EVENTS).decode, []
        for row in corrections:
            with suppress(Unavailable):  # the check of the record reports it
                events.append(decode(*row[2:]))
        self.story = Story(events)

    def tell(self, entry: Entry) -> None:
        """Takes each entry just before the record's fold does."""
        if self.apart and entry.seal.entry % 50 == 0 and self.apart == self.recorded:
            self.apart = None
        if isinstance(entry.seal.command, Correction):
            self._check_target(entry, entry.seal.command)
        if self.apart is None and self.story.passes_over(entry):
            return
        world = self.apart = self.apart or self.recorded.copy()
        try:
            for passage in self.story.passages_at(entry):
                if self.rules:
                    check_rules(self.verdict, world, passage, "in the corrected story")
                for fact in passage.facts:
                    world.apply(fact)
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

    def finish(self, last: int) -> None:
        if self.apart:
            what = "the corrected story and the record lead to different states"
            self.verdict.compare(last, "story", what, vars(self.apart), vars(self.recorded))
