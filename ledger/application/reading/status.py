"""How everyone stands: now, after an entry, or at a time in the corrected story."""

from ledger.application.reading.reader import Reader
from ledger.domain.medic import Who
from ledger.errors import Refused
from ledger.rules.time import spell
from projections.party import Party
from projections.status import Status, status


def status_of(reader: Reader, name: Who | None, at: int | None, at_time: int | None) -> Status:
    party, entry = reader.party, reader.head.entry
    if at is not None:
        party, entry = _after_entry(reader, at), at
    elif at_time is not None:
        party, entry = _at_time(reader, at_time)
    id = reader.identify(name, party)
    if id is not None and id not in party.charts:
        raise Refused(f"{name} was not in the story then.", "`woundbook log` shows each `add`.")
    return status(party, entry, None if id is None else [id])


def _after_entry(reader: Reader, entry: int) -> Party:
    journal = reader.journal
    party, reached = journal.caching.checkpointed(Party, journal.seal(entry).entry)
    journal.caching.catch_up(party, reached, entry)
    return party


def _at_time(reader: Reader, time: int) -> tuple[Party, int]:
    if not 0 <= time <= reader.head.clock:
        raise Refused(
            f"The story runs from its start to {spell(reader.head.clock)} after it.",
            "Name a time in between. `woundbook forecast` looks ahead.",
        )
    party, entry = Party(), 1
    for passage in reader.passages():
        if passage.start > time:
            break
        entry = passage.entry
        for fact in passage.facts:
            if fact.at <= time and type(fact) in party.reads:
                party.apply(fact)
    party.campaign = party.campaign.but(clock=time)
    return party, entry
