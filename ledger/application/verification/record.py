"""Checks the rows themselves: the chain, gaps, and every event's schema."""

from collections.abc import Iterable, Iterator

from ledger.application.verification.verdict import Verdict
from ledger.domain.events.base import Event
from ledger.domain.events.record import Entry, Sealed
from ledger.domain.events.topics import EVENTS
from ledger.errors import Unavailable
from ledger.store.hash_chain import NO_HASH, SEALS, EventRow, entry_hash, hash_in
from ledger.store.mapper import TableMapper


class RecordCheck:
    def __init__(self, verdict: Verdict, wanted: Iterable[int]) -> None:
        self.verdict = verdict
        self.versions: dict[str, int] = {}
        self.hashes: dict[int, str | None] = dict.fromkeys(wanted)  # as the rows work out
        self._decode = TableMapper(EVENTS).decode
        self._stated = self._worked_out = NO_HASH

    def entries(self, rows: Iterable[EventRow]) -> Iterator[Entry]:
        """Each entry, with those of its events that can be read."""
        unsealed: list[EventRow] = []
        for row in rows:
            if row[0] != SEALS:
                unsealed.append(row)
                continue
            if entry := self._entry(unsealed, row):
                yield entry
            unsealed = []
        last = self.versions.get(SEALS, 0)
        if unsealed or not last:
            self.verdict.events += len(unsealed)
            found = f"{len(unsealed)} events with no seal"
            self.verdict.fault(
                last + 1, "chain", "the record does not end with a seal", "a seal", found
            )

    def _entry(self, rows: list[EventRow], seal_row: EventRow) -> Entry | None:
        verdict, versions, number = self.verdict, self.versions, seal_row[1]
        verdict.entries += 1
        verdict.events += len(rows) + 1
        self._check_chain(rows, seal_row)
        events: list[Event] = []
        for stream, version, topic, payload in (*rows, seal_row):
            if version != (expected := versions.get(stream, 0) + 1):
                what = f"the events of {stream} are not in sequence"
                verdict.fault(number, "gap", what, f"version {expected}", f"version {version}")
            versions[stream] = version
            try:
                event = self._decode(topic, payload)
            except Unavailable as error:
                what = f"event {version} of {stream} cannot be read"
                verdict.fault(
                    number, "schema", what, "an event that this release knows", error.cause
                )
                continue
            if event.stream == stream and event.entry == number:
                events.append(event)
            else:
                expected_at = f"entry {event.entry}, on {event.stream}"
                found_at = f"entry {number}, on {stream}"
                verdict.fault(number, "schema", f"a {topic} is out of place", expected_at, found_at)
        seal = events.pop() if events and type(events[-1]) is Sealed else None
        return Entry(seal, events) if type(seal) is Sealed else None

    def _check_chain(self, rows: list[EventRow], seal: EventRow) -> None:
        # Each link is checked against the seal before it as stated, so that one fault shows once.
        stated, hash = hash_in(seal[3]), entry_hash(self._stated, rows, seal)
        if hash != stated:
            what = "it is not what was sealed, or does not follow the entry before it"
            self.verdict.fault(seal[1], "chain", what, f"hash {stated}", f"hash {hash}")
        # A receipt vouches for everything up to its entry, so it gets the chain as it works out.
        unbroken = self._worked_out == self._stated
        self._worked_out = hash if unbroken else entry_hash(self._worked_out, rows, seal)
        self._stated = stated
        self.verdict.receipt = f"{seal[1]}-{stated[:32]}"
        if seal[1] in self.hashes:
            self.hashes[seal[1]] = self._worked_out
