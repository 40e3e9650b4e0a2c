"""Checks that the corrected story leads to the same state as all that was recorded."""

from collections.abc import Iterable
from contextlib import suppress

from ledger.application.verification.rules import check_rules
from ledger.application.verification.verdict import Verdict
from ledger.domain.corrections import Correction, Patch, Redo, Undo
from ledger.domain.events.record import Entry, EntryRedone, EntryUndone, StoryPatched
from ledger.domain.events.topics import EVENTS
from ledger.domain.state import CampaignState
from ledger.errors import Unavailable
from ledger.store.hash_chain import EventRow
from ledger.store.mapper import TableMapper
from projections.story import Story


class StoryCheck:
    """Folds the story only where it has parted from the record. Elsewhere they are one fold."""

    def __init__(
        self,
        verdict: Verdict,
        recorded: CampaignState,
        corrections: Iterable[EventRow],
        rules: bool,
    ) -> None:
        self.verdict, self.recorded, self.rules = verdict, recorded, rules
        self.apart: CampaignState | None = None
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
        state = self.apart = self.apart or self.recorded.copy()
        try:
            for corrected in self.story.corrected_at(entry):
                if self.rules:
                    check_rules(self.verdict, state, corrected, "in the corrected story")
                for event in corrected.events:
                    state.apply(event)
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
