"""What a player needs to check a roll of verifiable dice: which digit of which hash is each die."""

from collections.abc import Sequence
from itertools import zip_longest

from ledger.application.queries.reader import CampaignReader
from ledger.domain.events.character import Rolled
from ledger.domain.rolls import Roll
from ledger.domain.verifiable_dice import faces_from
from ledger.players.data import Proof
from ledger.rules.dice import Die


def proofs_of(rolled: Rolled, reader: CampaignReader) -> list[Proof]:
    """Oldest first. A roll has several if its pool was enlarged."""
    if not (texts := reader.proofs(rolled.roll)):
        return []
    roll = rolled.roll
    earlier = reader.find_roll(roll.source) if roll.source else None
    proofs = proofs_of(earlier, reader) if earlier else []
    if [proof.text for proof in proofs] == texts:
        return proofs
    if [proof.text for proof in proofs] != texts[:-1]:  # the earlier dice were not used again
        return [_proof(texts[-1], roll, [])]
    known = proofs[-1].dice if proofs else _reused(earlier, roll)
    return [*proofs, _proof(texts[-1], roll, known)]


def _reused(earlier: Rolled | None, roll: Roll) -> Sequence[Die]:
    """The dice that it took from a roll that has no proof."""
    pairs = zip(earlier.roll.throw.dice if earlier else (), roll.throw.dice, strict=False)
    old = [(was, now[: len(was)] == was[: len(now)]) for was, now in pairs]
    return [was for was, _ in old] if all(same for _, same in old) else []


def _proof(text: str, roll: Roll, known: Sequence[Die]) -> Proof:
    """Throws again, as the ledger did, after the `known` dice and any that were typed."""
    throw, faces = roll.throw, faces_from(text)
    typed = [die[:count] for die, count in zip(throw.dice, throw.typed, strict=False)]
    dice = [max(pair, key=len) for pair in zip_longest(known, typed, fillvalue=())]
    places = []
    while indexes := roll.check.pool.unfinished(dice):
        for index in indexes:
            dice += [()] * (index == len(dice))
            places.append((index, len(dice[index])))
            dice[index] += (next(faces),)
    return Proof(text, roll.id, places, dice)
