"""How everyone stands: now, after an entry, or at a time in the corrected story."""

from ledger.application.queries.reader import CampaignReader
from ledger.domain.medic import Who
from ledger.errors import Refused
from ledger.rules.time import format_duration
from projections.status import Status, StatusProjection, status


def status_of(
    reader: CampaignReader, name: Who | None, at: int | None, at_time: int | None
) -> Status:
    party, entry = reader.party, reader.head.entry
    if at is not None:
        party, entry = _after_entry(reader, at), at
    elif at_time is not None:
        party, entry = _at_time(reader, at_time)
    id = reader.identify(name, party)
    if id is not None and id not in party.characters:
        raise Refused(f"{name} was not in the story then.", "`woundbook log` shows each `add`.")
    return status(party, entry, None if id is None else [id])


def _after_entry(reader: CampaignReader, entry: int) -> StatusProjection:
    repository = reader.repository
    party, reached = repository.caching.checkpointed(StatusProjection, repository.seal(entry).entry)
    repository.caching.catch_up(party, reached, entry)
    return party


def _at_time(reader: CampaignReader, time: int) -> tuple[StatusProjection, int]:
    if not 0 <= time <= reader.head.clock:
        raise Refused(
            f"The story runs from its start to {format_duration(reader.head.clock)} after it.",
            "Name a time in between. `woundbook forecast` looks ahead.",
        )
    party, entry = StatusProjection(), 1
    for corrected in reader.corrected_entries():
        if corrected.start > time:
            break
        entry = corrected.entry
        for event in corrected.events:
            if event.at <= time and type(event) in party.reads:
                party.apply(event)
    party.campaign = party.campaign.replace(clock=time)
    return party, entry
