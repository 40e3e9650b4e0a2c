"""The store, in the domain's terms: entries in, entries and aggregates out."""

import getpass
import os
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

from ledger import rules
from ledger.application.caching import Caching
from ledger.domain.campaign import FORMAT
from ledger.domain.commands import Command, Dice
from ledger.domain.events.base import CAMPAIGN, Event, stream_of
from ledger.domain.events.record import STORY, Entry, Sealed
from ledger.domain.events.topics import EVENTS, SNAPSHOTS
from ledger.domain.state import CampaignState
from ledger.domain.text import CONTROL
from ledger.errors import Damaged, Refused, Unavailable
from ledger.store.connect import connect
from ledger.store.database import Location
from ledger.store.hash_chain import NO_HASH, SEALS, EventRow, hash_in
from ledger.store.store import Progress, Store
from projections.projection import Projection
from projections.story import Story

P = TypeVar("P", bound=Projection)


class PendingEntry(NamedTuple):
    """An entry that is decided, and not yet sealed."""

    command: Command
    events: Sequence[Event]
    clock: int
    dice: tuple[Dice, ...] = ()
    note: str = ""
    stopped: str | None = None


class CampaignRepository:
    def __init__(self, store: Store[Event], by: str | None = None) -> None:
        self.store = store
        self.caching = Caching(store)
        self.decode = store.mapper.decode
        self.by = by
        self._loaded: tuple[Sealed, CampaignState] | None = None

    @classmethod
    def open(cls, location: Location, by: str | None = None) -> "CampaignRepository":
        database = connect(location)
        try:
            if not {"woundbook", "stored_events"} <= database.tables():
                raise Unavailable(
                    f"{database.label} is no Woundbook campaign, or its creation did not finish.",
                    "Check the name. An export is brought back with `woundbook restore`.",
                )
            [(format,)] = database.query("SELECT max(format) FROM woundbook")
            check_format(format, database.label)
            return cls(Store(database, EVENTS, SNAPSHOTS), by)
        except BaseException:
            database.close()
            raise

    @classmethod
    @contextmanager
    def creating(cls, location: Location, by: str | None = None) -> Iterator["CampaignRepository"]:
        """A new campaign, which counts as one only once the block has filled it."""
        database, repository = connect(location, create=True), None
        try:
            repository = cls(Store(database, EVENTS, SNAPSHOTS), by)
            database.forbid_changes()
            repository.caching.caches.create_tables()
            yield repository
            database.query(f"CREATE TABLE woundbook AS SELECT {FORMAT} AS format")
        except BaseException:
            if repository:
                repository.store.factory.close()
            database.discard()
            raise

    def head(self) -> Sealed:
        return self._sealed(self.store.last_seal())

    def seal(self, entry: int) -> Sealed:
        rows = self.store.stream(SEALS, entry) if 0 < entry < 2**62 else []
        if rows:
            return self._sealed(rows[0])
        last = self.head().entry
        if 0 < entry < last:
            raise Damaged(f"Entry {entry} is missing.")
        raise Refused(
            f"There is no entry {entry}: the last is {last}.", "`woundbook log` lists them."
        )

    def _sealed(self, row: EventRow) -> Sealed:
        seal = self.decode(*row[2:])
        if type(seal) is not Sealed or seal.entry != row[1]:
            raise Damaged(f"The seal of entry {row[1]} is not its own.")
        return seal

    def entries(self, after: int, through: int) -> Iterator[Entry]:
        events: list[Event] = []
        for _, _, topic, payload in self.store.rows(after, through):
            event = self.decode(topic, payload)
            if type(event) is Sealed:
                yield Entry(event, events)
                events = []
            else:
                events.append(event)

    def entry(self, number: int) -> Entry:
        seal = self.seal(number)
        for entry in self.entries(number - 1, number):
            if entry.seal == seal:
                return entry
        raise Damaged(f"Entry {number} is out of place.")

    def story(self, through: int) -> Story:
        events = (self.decode(*row[2:]) for row in self.store.stream(STORY))
        return Story([event for event in events if event.entry <= through])

    def load(self) -> tuple[Sealed, CampaignState]:
        """The last seal, and the state after that entry."""
        head = self.head()
        if self._loaded is None or self._loaded[0] != head:
            self._loaded = (head, self.state_at(head.entry))
        return self._loaded

    def state_at(self, entry: int) -> CampaignState:
        """The state as it was recorded after an entry, loaded from the nearest snapshots."""
        position = self.store.position_of(entry)

        def load(id: str) -> Any:
            return self.caching.caches.load(id, self.store.version_at(id, position))

        campaign = load(CAMPAIGN)
        if campaign is None:
            raise Damaged("The campaign's first entry is missing.")
        characters = [load(stream_of(id)) for id in campaign.roster]
        if None in characters:
            raise Damaged("A character's events are missing.")
        return CampaignState(campaign, characters)

    def project(self, kind: type[P], head: Sealed) -> P:
        """A projection as of any seal. The caller may change it."""
        return self.caching.project(kind, head.entry, head.hash)

    def rebuild(self) -> int:
        """Rebuilds the snapshots and checkpoints from the events. Returns the number of events."""
        return self.caching.rebuild(self.head())

    def rows(self) -> Iterator[EventRow]:
        """Every stored event as it is stored, oldest first."""
        return self.store.rows()

    @property
    def label(self) -> str:
        """Names the campaign in messages. It never holds a password."""
        return self.store.database.label

    def on_progress(self, report: Progress) -> None:
        self.store.progress = report

    def report_progress(self, done: int, total: int) -> None:
        self.store.progress(done, total)

    def close(self) -> None:
        self.store.close()

    def append(
        self, head: Sealed | None, entries: Sequence[PendingEntry], state: CampaignState
    ) -> Sealed:
        return self.commit(entries, state, after=head)

    def commit(
        self, entries: Sequence[PendingEntry], state: CampaignState, *, after: Sealed | None
    ) -> Sealed:
        """Stores all the entries or none, and returns the last seal. `state` is their result.

        Raises `Raced` unless `after` is still the last seal.
        """
        first = after.entry + 1 if after else 1
        seals = self._seals(entries, first)
        unsealed = (
            [(event.stream, event) for event in (*pending.events, seal)]
            for pending, seal in zip(entries, seals, strict=True)
        )
        rows = list(self.store.seal(after.hash if after else NO_HASH, unsealed, first))
        positions = self.store.append(rows)
        last = seals[-1].replace(hash=hash_in(rows[-1][3]))
        self._loaded = (last, state)
        # The entries are safe by now, and a cache is not worth an error that says otherwise.
        with suppress(Unavailable):
            self.caching.refresh(rows, positions, last, state)
        return last

    def _seals(self, pending_entries: Iterable[PendingEntry], first: int) -> list[Sealed]:
        by, now = self._author(), datetime.now(UTC).replace(microsecond=0)
        return [
            Sealed(
                hash=NO_HASH,
                entry=number,
                command=pending.command,
                dice=pending.dice,
                note=pending.note,
                by=by,
                typed_at=now,
                nonce=secrets.token_hex(8),
                rules=rules.VERSION,
                clock=pending.clock,
                stopped=pending.stopped,
            )
            for number, pending in enumerate(pending_entries, first)
        ]

    def _author(self) -> str:
        name = self.by or os.environ.get("WOUNDBOOK_USER")
        with suppress(KeyError, OSError):  # a container's user may have no name
            name = name or getpass.getuser()
        return CONTROL.sub(" ", name or "unknown")[:80]


def check_format(format: Any, label: str) -> None:
    if type(format) is not int or format < 1:
        raise Unavailable(
            f"{label} does not say what format it is in.", "Go back to a backup or an export."
        )
    if format > FORMAT:
        raise Unavailable(
            f"{label} is in format {format}, and this Woundbook reads format {FORMAT}.",
            "Upgrade Woundbook to open it.",
        )
