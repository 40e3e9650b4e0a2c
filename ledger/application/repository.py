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
from ledger.store.store import Store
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
        """The last seal, and the aggregates as of that seal."""
        head = self.head()
        while self._loaded is None or self._loaded[0] != head:
            self._loaded = (head, self._state())
            head = self.head()  # if it moved meanwhile, what was read may be half of each
        return self._loaded

    def _state(self) -> CampaignState:
        campaign = self.caching.caches.load(CAMPAIGN)
        if campaign is None:
            raise Damaged("The campaign's first entry is missing.")
        characters = [self.caching.caches.load(stream_of(id)) for id in campaign.roster]
        state = CampaignState(campaign, filter(None, characters))
        if (
            len(state.characters) != len(campaign.roster)
            and self.caching.caches.load(CAMPAIGN) == campaign
        ):
            raise Damaged("A character's events are missing.")
        return state

    def project(self, kind: type[P], head: Sealed) -> P:
        return self.caching.project(kind, head.entry, head.hash)

    def append(
        self, head: Sealed | None, pending_entries: Sequence[PendingEntry], state: CampaignState
    ) -> Sealed:
        """Seals and stores the drafts after `head`, all or none. `world` is what they lead to."""
        first = head.entry + 1 if head else 1
        seals = self._seals(pending_entries, first)
        unsealed = (
            [(event.stream, event) for event in (*pending.events, seal)]
            for pending, seal in zip(pending_entries, seals, strict=True)
        )
        rows = list(self.store.seal(head.hash if head else NO_HASH, unsealed, first))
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
