"""What came of a recording or a correction, or what would come of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from ledger.application.journal import Draft, Journal
from ledger.application.reading.reader import Reader
from ledger.domain.commands import Advance, Dice, Recover, named_in
from ledger.domain.events.campaign import ClockMoved
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Sealed, facts_in, rolls_in
from ledger.domain.slot import Span
from ledger.domain.table_dice import Call
from ledger.domain.world import World
from projections.history import Chapter, History
from projections.party import Party
from projections.rolls import RollRecord
from projections.spelling import spelled
from projections.status import CharacterStatus, status

if TYPE_CHECKING:
    from ledger.application.correcting.changes import Changes


@dataclass
class Outcome:
    """Its parts are worked out when first read, which must be before the book is closed."""

    entry: int | None  # the last entry recorded; None after a dry run
    receipt: str | None
    clock: int
    start: datetime | None
    stopped: str | None  # why the clock stopped early
    _reader: Reader
    _drafts: Sequence[Draft]
    _first: int
    unused: list[Dice] = field(default_factory=list)  # supplied, but no roll came to use them
    warnings: list[str] = field(default_factory=list)  # what needs, or needed, confirmation
    pending: Call | None = None  # the roll at which a dry run stopped
    changes: "Changes | None" = None  # of a correction

    @classmethod
    def of(
        cls,
        journal: Journal,
        head: Sealed | None,
        drafts: Sequence[Draft],
        world: World,
        *,
        dry_run: bool,
        names: dict[int, str] | None = None,
    ) -> "Outcome":
        """Records the drafts after `head`, unless this is a dry run."""
        seal = None if dry_run else journal.append(head, drafts, world)
        last = seal or head
        assert last
        return cls(
            seal.entry if seal else None,
            seal.receipt if seal else None,
            world.campaign.clock,
            world.campaign.start,
            next((draft.stopped for draft in reversed(drafts) if draft.stopped), None),
            Reader(journal, last, Party.of(world, names)),
            drafts,
            head.entry + 1 if head else 1,
        )

    def name(self, character: int | str) -> str:
        return self._reader.party.name(character)

    @cached_property
    def rolls(self) -> list[RollRecord]:
        return [self._reader.roll_record(rolled) for rolled in self._rolled()]

    def _rolled(self) -> Iterable[Rolled]:
        for number, draft in enumerate(self._drafts, self._first):
            yield from rolls_in(draft.events, number)

    @cached_property
    def characters(self) -> list[CharacterStatus]:
        """Those named, rolling or changed."""
        involved: set[object] = {rolled.roll.check.roller for rolled in self._rolled()}
        involved.update(rolled.character for rolled in self._rolled())
        for draft in self._drafts:
            involved.update(named_in(getattr(draft.command, "command", draft.command)))
            involved.update(vars(event).get("character") for event in draft.events)
        ids = [id for id in involved if isinstance(id, int)]
        return status(self._reader.party, self._first, ids).characters

    @property
    def patients(self) -> list[CharacterStatus]:
        """Those whom the table should look at now: also any in danger, and all who waited."""
        involved = {her.name for her in self.characters}
        timed = [draft for draft in self._drafts if ClockMoved in map(type, draft.events[-1:])]
        if not timed:
            return self.characters
        waited = any(isinstance(draft.command, Advance | Recover) for draft in timed)
        return [
            her
            for her in status(self._reader.party, self._first).characters
            if her.name in involved
            or her.poison
            or her.bleeds_at
            or (waited and her.track.marked and not her.dead)
        ]

    def chapters(self) -> Iterable[Chapter]:
        """Each entry, with what came of it."""
        history = History(self.name, self._reader.roll_record)
        for number, draft in enumerate(self._drafts, self._first):
            words = spelled(draft.command, draft.dice, self.name)
            facts = facts_in(draft.events)
            start = draft.clock - Span.of(number, facts).seconds
            yield Chapter(number, start, words, draft.note, False, [], list(history.moments(facts)))
