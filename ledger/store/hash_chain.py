"""The hash chain. docs/format.md describes it for readers who have no Woundbook."""

from collections.abc import Iterable
from hashlib import sha256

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
    """A seal cannot cover its own hash, so that field counts as zeros."""
    parts = [previous.encode()]
    for stream, version, topic, payload in (*events, (*seal[:3], with_hash(seal[3], NO_HASH))):
        name, id, number = topic.encode(), stream.encode(), b"%d" % version
        parts.append(
            b"%d:%b%d:%b%d:%b%d:%b"
            % (len(name), name, len(id), id, len(number), number, len(payload), payload)
        )
    return sha256(b"".join(parts)).hexdigest()
