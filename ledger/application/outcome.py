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
from ledger.domain.events.character import Rolled, concerned_in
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
    """It holds all that it tells, so it outlives its book."""

    entry: int | None  # the last entry recorded; None after a dry run
    receipt: str | None
    clock: int
    start: datetime | None
    stopped: str | None  # why the clock stopped early
    rolls: list[RollRecord]
    _party: Party
    _drafts: Sequence[Draft]
    _first: int
    unused_dice: list[Dice] = field(default_factory=list)  # supplied for rolls that never came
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
        party, first = Party.of(world, names), head.entry + 1 if head else 1
        # Read before the append, so that nothing can fail once the entries are stored.
        rolls = _roll_records(Reader(journal, head, party), drafts) if head else []
        seal = None if dry_run else journal.append(head, drafts, world)
        return cls(
            seal.entry if seal else None,
            seal.receipt if seal else None,
            world.campaign.clock,
            world.campaign.start,
            next((draft.stopped for draft in reversed(drafts) if draft.stopped), None),
            rolls,
            party,
            drafts,
            first,
        )

    @classmethod
    def of_init(cls, receipt: str | None) -> "Outcome":
        return cls(1 if receipt else None, receipt, 0, None, None, [], Party(), (), 1)

    def name(self, character: int | str) -> str:
        return self._party.name(character)

    def left_unused(self, supplied: Iterable[Dice]) -> None:
        self.unused_dice = [
            dice.but(character=dice.character and self.name(dice.character)) for dice in supplied
        ]

    @cached_property
    def characters(self) -> list[CharacterStatus]:
        """Those named, rolling or changed."""
        involved: set[object] = set()
        for rolled in _rolled(self._drafts, self._first):
            involved.update(concerned_in(rolled))
        for draft in self._drafts:
            involved.update(named_in(draft.command))
            involved.update(vars(event).get("character") for event in draft.events)
        ids = [id for id in involved if isinstance(id, int)]
        return status(self._party, self._first, ids).characters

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
            for her in status(self._party, self._first).characters
            if her.name in involved
            or her.poison
            or her.bleeds_at
            or (waited and her.track.marked and not her.dead)
        ]

    def chapters(self) -> Iterable[Chapter]:
        """Each entry, with what came of it."""
        records = {record.id: record for record in self.rolls}
        history = History(self.name, lambda rolled: records[rolled.roll.id])
        for number, draft in enumerate(self._drafts, self._first):
            words = spelled(draft.command, draft.dice, self.name)
            facts = facts_in(draft.events)
            start = draft.clock - Span.of(number, facts).seconds
            yield Chapter(number, start, words, draft.note, False, [], list(history.moments(facts)))


def _rolled(drafts: Sequence[Draft], first: int) -> Iterable[Rolled]:
    for number, draft in enumerate(drafts, first):
        yield from rolls_in(draft.events, number)


def _roll_records(reader: Reader, drafts: Sequence[Draft]) -> list[RollRecord]:
    rolled = list(_rolled(drafts, reader.head.entry + 1))
    for draft in drafts if rolled else ():
        for event in draft.events:
            reader.marks.apply(event)
    return list(map(reader.roll_record, rolled))
