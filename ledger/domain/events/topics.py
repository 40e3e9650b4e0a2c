"""The closed tables of stored names. A name that is not here is never looked up or imported.

A released name keeps its fields for good. To change an event, add a `.v2` class beside it.
"""

from ledger.domain.events import record
from ledger.domain.events.base import Event
from ledger.domain.events.campaign import CampaignRestated
from ledger.domain.events.character import CharacterRestated
from ledger.domain.events.game_topics import GAME_EVENTS
from ledger.domain.verifiable_dice import DICE_EVENTS

EVENTS: dict[str, type[Event]] = {
    **GAME_EVENTS,
    **DICE_EVENTS,
    "campaign-restated.v1": CampaignRestated,
    "character-restated.v1": CharacterRestated,
    "entry-undone.v1": record.EntryUndone,
    "entry-redone.v1": record.EntryRedone,
    "story-patched.v1": record.StoryPatched,
    "slot-retold.v1": record.SlotRetold,
    "sealed.v1": record.Sealed,
}

# A snapshot holds what a compensating event holds: the aggregate's whole state.
SNAPSHOTS: dict[str, type[Event]] = {
    "campaign-snapshot.v1": CampaignRestated,
    "character-snapshot.v1": CharacterRestated,
}
