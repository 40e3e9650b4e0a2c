"""The hash chain. docs/format.md describes it for readers who have no Woundbook."""

from collections.abc import Iterable, Iterator
from hashlib import sha256

from ledger.errors import Damaged

EventRow = tuple[str, int, str, bytes]  # aggregate id, version, topic, payload

SEALS = "seals"
NO_HASH = "0" * 64
_FIELD = b',"hash":"'  # follows the entry's number, so no user's text can come before it


def hash_in(seal: bytes) -> str:
    return seal.partition(_FIELD)[2][: len(NO_HASH)].decode(errors="replace")


def with_hash(seal: bytes, hash: str) -> bytes:
    number, field, rest = seal.partition(_FIELD)
    return number + field + hash.encode() + rest[len(NO_HASH) :]


def entry_hash(previous: str, events: Iterable[EventRow], seal: EventRow) -> str:
    digest = sha256(previous.encode())
    for row in (*events, seal):
        digest.update(_hashed_bytes(*row))
    return digest.hexdigest()


def checked(rows: Iterable[EventRow], entry: int, hash: str) -> Iterator[EventRow]:
    """Passes on the rows after an entry with this hash. It raises Damaged in place of a bad seal.

    So an event is known to be sound only once its seal has come.
    """
    digest = sha256(hash.encode())
    for row in rows:
        digest.update(_hashed_bytes(*row))
        if row[0] == SEALS:
            entry, hash = entry + 1, digest.hexdigest()
            if row[1] != entry:
                raise Damaged(f"Entry {entry} is missing.")
            if hash != hash_in(row[3]):
                raise Damaged(f"Entry {entry} is not as it was recorded.")
            digest = sha256(hash.encode())
        yield row


def _hashed_bytes(aggregate: str, version: int, topic: str, payload: bytes) -> bytes:
    if aggregate == SEALS:  # a seal cannot cover its own hash, so that field counts as zeros
        payload = with_hash(payload, NO_HASH)
    name, id, number = topic.encode(), aggregate.encode(), b"%d" % version
    fields = (len(name), name, len(id), id, len(number), number, len(payload), payload)
    return b"%d:%b%d:%b%d:%b%d:%b" % fields
