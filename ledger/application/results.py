"""What came of a recording or a correction, or what would come of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from ledger.application.queries.reader import CampaignReader
from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.domain.commands import Advance, Dice, Recover, named_in
from ledger.domain.events.campaign import ClockMoved
from ledger.domain.events.character import Rolled, concerned_in
from ledger.domain.events.record import Sealed, game_events_in, rolls_in
from ledger.domain.slot import Span
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import PendingRoll
from projections.command_text import format_command
from projections.history import History, HistoryEntry
from projections.rolls import RollRecord
from projections.status import CharacterStatus, StatusProjection, status

if TYPE_CHECKING:
    from ledger.corrections.changes import Changes


@dataclass
class Outcome:
    """It holds all that it tells, so it outlives its book."""

    entry: int | None  # the last entry recorded; None after a dry run
    receipt: str | None
    clock: int
    start: datetime | None
    stopped: str | None  # why the clock stopped early
    rolls: list[RollRecord]
    _party: StatusProjection
    _pending_entries: Sequence[PendingEntry]
    _first: int
    unused_dice: list[Dice] = field(default_factory=list)  # supplied for rolls that never came
    warnings: list[str] = field(default_factory=list)  # what needs, or needed, confirmation
    pending: PendingRoll | None = None  # the roll at which a dry run stopped
    changes: "Changes | None" = None  # of a correction
    notices: Sequence[str] = ()

    def with_receipt(self, seal: Sealed) -> "Outcome":
        """The same outcome, once its entries are committed and `seal` is the last."""
        return replace(self, entry=seal.entry, receipt=seal.receipt)

    @classmethod
    def of(
        cls,
        repository: CampaignRepository,
        head: Sealed | None,
        pending_entries: Sequence[PendingEntry],
        state: CampaignState,
        *,
        dry_run: bool,
        names: dict[int, str] | None = None,
    ) -> "Outcome":
        """Records the drafts after `head`, unless this is a dry run."""
        outcome = describe(repository, head, pending_entries, state, names=names)
        if dry_run:
            return outcome
        return outcome.with_receipt(repository.append(head, pending_entries, state))

    @classmethod
    def of_init(cls, receipt: str | None) -> "Outcome":
        return cls(1 if receipt else None, receipt, 0, None, None, [], StatusProjection(), (), 1)

    def name(self, character: int | str) -> str:
        return self._party.name(character)

    def left_unused(self, supplied: Iterable[Dice]) -> None:
        self.unused_dice = [
            dice.replace(character=dice.character and self.name(dice.character))
            for dice in supplied
        ]

    @cached_property
    def characters(self) -> list[CharacterStatus]:
        """Those named, rolling or changed."""
        involved: set[object] = set()
        for rolled in _rolled(self._pending_entries, self._first):
            involved.update(concerned_in(rolled))
        for pending in self._pending_entries:
            involved.update(named_in(pending.command))
            involved.update(vars(event).get("character") for event in pending.events)
        ids = [id for id in involved if isinstance(id, int)]
        return status(self._party, self._first, ids).characters

    @property
    def patients(self) -> list[CharacterStatus]:
        """Those whom the table should look at now: also any in danger, and all who waited."""
        involved = {character.name for character in self.characters}
        timed = [
            pending
            for pending in self._pending_entries
            if ClockMoved in map(type, pending.events[-1:])
        ]
        if not timed:
            return self.characters
        waited = any(isinstance(pending.command, Advance | Recover) for pending in timed)
        return [
            character
            for character in status(self._party, self._first).characters
            if character.name in involved
            or character.poison
            or character.bleeds_at
            or (waited and character.track.marked and not character.dead)
        ]

    def chapters(self) -> Iterable[HistoryEntry]:
        """Each entry, with what came of it."""
        records = {record.id: record for record in self.rolls}
        history = History(self.name, lambda rolled: records[rolled.roll.id])
        for number, pending in enumerate(self._pending_entries, self._first):
            words = format_command(pending.command, pending.dice, self.name)
            events = game_events_in(pending.events)
            start = pending.clock - Span.of(number, events).seconds
            yield HistoryEntry(
                number, start, words, pending.note, False, [], list(history.moments(events))
            )


def describe(
    repository: CampaignRepository,
    head: Sealed | None,
    entries: Sequence[PendingEntry],
    state: CampaignState,
    *,
    names: dict[int, str] | None = None,
    unused_dice: Iterable[Dice] = (),
    warnings: Iterable[str] = (),
    notices: Iterable[str] = (),
    pending: PendingRoll | None = None,
    changes: "Changes | None" = None,
) -> Outcome:
    """The outcome of `entries`, which follow `head` and lead to `state`. It only reads.

    Call it before the commit, so that nothing can fail once the entries are stored.
    `names` has the characters that the entries mention and `state` lacks.
    """
    after = StatusProjection.of(state, names)
    outcome = Outcome(
        entry=None,
        receipt=None,
        clock=state.campaign.clock,
        start=state.campaign.start,
        stopped=next((entry.stopped for entry in reversed(entries) if entry.stopped), None),
        rolls=_roll_records(CampaignReader(repository, head, after), entries) if head else [],
        warnings=list(warnings),
        pending=pending,
        changes=changes,
        notices=list(notices),
        _party=after,
        _pending_entries=entries,
        _first=head.entry + 1 if head else 1,
    )
    outcome.left_unused(unused_dice)
    return outcome


def _rolled(pending_entries: Sequence[PendingEntry], first: int) -> Iterable[Rolled]:
    for number, pending in enumerate(pending_entries, first):
        yield from rolls_in(pending.events, number)


def _roll_records(
    reader: CampaignReader, pending_entries: Sequence[PendingEntry]
) -> list[RollRecord]:
    rolled = list(_rolled(pending_entries, reader.head.entry + 1))
    for pending in pending_entries if rolled else ():
        for event in pending.events:
            reader.marks.apply(event)
    return list(map(reader.roll_record, rolled))
