"""The handlers of verifiable dice, the dice that the ledger throws, and each roll's proofs."""

import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from ledger.application.repository import CampaignRepository, PendingEntry
from ledger.domain.events.character import Rolled
from ledger.domain.events.record import Sealed
from ledger.domain.rolls import Check, Roll, entry_of
from ledger.domain.table_dice import DiceRefused, Thrower
from ledger.domain.verifiable_dice import (
    DICE,
    CommitDice,
    DiceCommitted,
    DiceRevealed,
    DiceSeeded,
    DiceThrown,
    RevealDice,
    SeedDice,
    faces_from,
    hex_digest,
)
from ledger.errors import Refused
from projections.verifiable_dice import Commitment, DiceCommitments


@dataclass(frozen=True)
class DiceOutcome:
    """The entry of a dice command, and the commitment after it. The fields are the JSON keys.

    seed: empty until a player gives one.
    secret: None until it is revealed.
    """

    entry: int
    receipt: str
    clock: int
    commitment: str
    seed: str = ""
    secret: str | None = None


def commit(repository: CampaignRepository, note: str) -> DiceOutcome:
    head, state = repository.load()
    earlier = repository.project(DiceCommitments, head).open
    if earlier and _secret_of(repository, earlier):
        raise Refused(
            f"The commitment of entry {earlier.entry} is still open: {earlier.hash}.",
            "Reveal it first, so that its dice can be checked.",
            "dice-committed",
        )
    secret = secrets.token_hex(32)
    event = DiceCommitted(entry=head.entry + 1, commitment=hex_digest(secret))
    repository.keep_secret(event.commitment, secret)  # first, so that it is never missing
    entry = PendingEntry(CommitDice(), [event], head.clock, note=note)
    seal = repository.commit([entry], state, after=head)
    return DiceOutcome(seal.entry, seal.receipt, seal.clock, event.commitment)


def seed(repository: CampaignRepository, text: str, note: str) -> DiceOutcome:
    command = SeedDice(seed=text)
    head, state = repository.load()
    commitment, _ = _open_commitment(repository, head)
    event = DiceSeeded(entry=head.entry + 1, seed=command.seed)
    entry = PendingEntry(command, [event], head.clock, note=note)
    seal = repository.commit([entry], state, after=head)
    return DiceOutcome(seal.entry, seal.receipt, seal.clock, commitment.hash, command.seed)


def reveal(repository: CampaignRepository, note: str) -> DiceOutcome:
    head, state = repository.load()
    commitment, secret = _open_commitment(repository, head)
    event = DiceRevealed(entry=head.entry + 1, secret=secret)
    entry = PendingEntry(RevealDice(), [event], head.clock, note=note)
    seal = repository.commit([entry], state, after=head)
    last_seed = commitment.seed_at(seal.entry)
    return DiceOutcome(seal.entry, seal.receipt, seal.clock, commitment.hash, last_seed, secret)


def _open_commitment(repository: CampaignRepository, head: Sealed) -> tuple[Commitment, str]:
    commitment = repository.project(DiceCommitments, head).open
    if commitment is None:
        raise Refused(
            "No commitment is open, so the ledger's dice are plain random.",
            "Commit to a secret first.",
            "dice-uncommitted",
        )
    return commitment, _needed_secret(repository, commitment)


def _secret_of(repository: CampaignRepository, commitment: Commitment) -> str | None:
    secret = repository.secrets().get(commitment.hash)
    return secret if secret and hex_digest(secret) == commitment.hash else None


def _needed_secret(repository: CampaignRepository, commitment: Commitment) -> str:
    if secret := _secret_of(repository, commitment):
        return secret
    raise DiceRefused(
        f"This copy of the campaign lacks the secret that entry {commitment.entry} committed to. "
        "An export never holds it.",
        "Commit to a new secret, or go back to the original or a backup.",
        "dice-secret",
    )


class LedgerDice:
    """Throws for the entries after `head`: from the open commitment's secret, or else `plain`."""

    def __init__(self, repository: CampaignRepository, head: Sealed, plain: Thrower) -> None:
        self._repository, self._head, self._plain = repository, head, plain
        self._throws: dict[int, list[DiceThrown]] = {}

    @cached_property
    def _commitments(self) -> DiceCommitments:
        return self._repository.project(DiceCommitments, self._head)

    @cached_property
    def _secret_and_seed(self) -> tuple[str, str] | None:
        if (commitment := self._commitments.open) is None:
            return None
        return _needed_secret(self._repository, commitment), commitment.seed_at(
            self._head.entry + 1
        )

    def faces(self, check: Check, roll_id: str) -> Iterator[int]:
        """A Thrower."""
        if self._secret_and_seed is None:
            return self._plain(check, roll_id)
        throw = self._commitments.next_throw(check, roll_id)
        self._commitments.apply(throw)
        self._throws.setdefault(throw.entry, []).append(throw)
        return faces_from(throw.text(*self._secret_and_seed))

    def seed(self, seed: str) -> PendingEntry | None:
        """The entry that gives a new seed before any throw. None if no commitment is open."""
        command = SeedDice(seed=seed)
        if self._commitments.open is None:
            return None
        event = DiceSeeded(entry=self._head.entry + 1, seed=command.seed)
        self._commitments.apply(event)
        return PendingEntry(command, [event], self._head.clock)

    def renumber(self, ids: Mapping[str, str]) -> None:
        """Gives the throws so far the new ids of their rolls."""
        for throws in self._throws.values():
            throws[:] = [throw.replace(roll=ids[throw.roll]) for throw in throws]

    def with_throws(self, entries: Sequence[PendingEntry]) -> list[PendingEntry]:
        """The entries to commit: each also has an event for each of its verifiable throws."""
        return [
            entry._replace(events=[*entry.events, *self._throws.get(number, ())])
            for number, entry in enumerate(entries, self._head.entry + 1)
        ]


class Proofs:
    """Finds the texts whose hashes gave a roll's dice, as far as they are revealed by `head`."""

    def __init__(
        self, repository: CampaignRepository, head: Sealed, find_roll: Callable[[str], Rolled]
    ) -> None:
        self._repository, self._head, self._find_roll = repository, head, find_roll
        self._texts_in = lru_cache(maxsize=8)(self._read_texts)

    @cached_property
    def _commitments(self) -> DiceCommitments:
        return self._repository.project(DiceCommitments, self._head)

    def of(self, roll: Roll) -> list[str]:
        """Oldest first. A roll has several if corrections added dice to it."""
        texts: list[str] = []
        while roll.throw.source in ("ledger", "mixed") and self._is_after_a_commitment(roll.id):
            if text := self._texts_in(entry_of(roll.id)).get(roll.id):
                texts.insert(0, text)
            if roll.source is None or entry_of(roll.source) >= entry_of(roll.id):
                break
            replaced = self._find_roll(roll.source).roll
            if _first_face(replaced) != _first_face(roll):  # its dice were not used again
                break
            roll = replaced
        return texts

    def _is_after_a_commitment(self, roll_id: str) -> bool:
        return self._commitments.last_before(entry_of(roll_id)) is not None

    def _read_texts(self, entry: int) -> dict[str, str]:
        commitment = self._commitments.last_before(entry)
        if commitment is None or commitment.secret is None or entry > self._head.entry:
            return {}
        return {
            event.roll: event.text(commitment.secret, commitment.seed_at(entry))
            for event in self._repository.events_on(DICE, entry)
            if isinstance(event, DiceThrown)
        }


def _first_face(roll: Roll) -> int | None:
    return roll.throw.dice[0][0] if roll.throw.dice else None
