"""The commitments of verifiable dice, their seeds, and the count of throws."""

from pydantic import BaseModel, ConfigDict

from ledger.domain.events.base import Event
from ledger.domain.rolls import Check, entry_of
from ledger.domain.verifiable_dice import (
    DiceCommitted,
    DiceEvent,
    DiceRevealed,
    DiceSeeded,
    DiceThrown,
    purpose_of,
)
from projections.projection import RecordProjection


class Commitment(BaseModel):
    """One secret's use.

    entry: the one that committed to it.
    hash: the secret's SHA-256.
    seeds: by the entry that gave each.
    secret: None until it is revealed.
    """

    model_config = ConfigDict(defer_build=True)

    entry: int
    hash: str
    seeds: dict[int, str] = {}
    secret: str | None = None

    def seed_at(self, entry: int) -> str:
        return next((seed for given, seed in reversed(self.seeds.items()) if given <= entry), "")


class DiceCommitments(RecordProjection):
    """Every commitment, oldest first. `throws` counts by character and purpose, for the last."""

    checkpoint = "dice.v1"
    reads = frozenset({DiceEvent})

    commitments: list[Commitment] = []
    throws: dict[str, int] = {}

    @property
    def open(self) -> Commitment | None:
        """The commitment that the ledger's dice now come from."""
        last = self.commitments[-1] if self.commitments else None
        return last if last and last.secret is None else None

    def last_before(self, entry: int) -> Commitment | None:
        return next((each for each in reversed(self.commitments) if each.entry < entry), None)

    def next_throw(self, check: Check, roll_id: str) -> DiceThrown:
        character, purpose = check.character, purpose_of(check)
        return DiceThrown(
            entry=entry_of(roll_id),
            roll=roll_id,
            character=character,
            purpose=purpose,
            number=self.throws.get(f"{character}:{purpose}", 0) + 1,
        )

    def apply(self, event: Event) -> None:
        match event, self.open:
            case DiceCommitted(), _:
                self.commitments.append(Commitment(entry=event.entry, hash=event.commitment))
                self.throws = {}
            case DiceSeeded(), Commitment() as commitment:
                commitment.seeds[event.entry] = event.seed
            case DiceRevealed(), Commitment() as commitment:
                commitment.secret = event.secret
            case DiceThrown(), _:
                self.throws[f"{event.character}:{event.purpose}"] = event.number
