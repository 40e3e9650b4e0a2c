"""Checks the receipts that players kept."""

import re
from typing import NamedTuple

from ledger.application.verification.record import RecordCheck
from ledger.application.verification.verdict import Verdict
from ledger.errors import Invalid
from ledger.store.hash_chain import SEALS
from projections.corrections import CorrectionIndex

_PASTED = re.compile(r"(?:receipt\s+)?#?([0-9]{1,18})-([0-9a-f]{32,64})\.?")


class Receipt(NamedTuple):
    entry: int
    hash: str  # its first half, at least

    @classmethod
    def read(cls, text: str) -> "Receipt":
        found = _PASTED.fullmatch(text.strip().lower())
        if not found:
            raise Invalid(
                f"{text[:90]!r} is not a whole receipt.",
                "A receipt is an entry's number, a hyphen, and 32 letters and digits.",
            )
        return cls(int(found[1]), found[2])


def check_receipt(
    verdict: Verdict, receipt: Receipt, record: RecordCheck, marks: CorrectionIndex
) -> None:
    """To be called once the whole record has been read."""
    entry, kept = receipt.entry, f"{receipt.entry}-{receipt.hash}"
    hash = record.hashes[entry]
    genuine = hash is not None and hash.startswith(receipt.hash)
    if hash is None:
        found = f"no such entry, in a record that ends at entry {record.versions.get(SEALS, 0)}"
        what = "the entry is missing, so the record was cut or is another campaign's"
        verdict.fault(entry, "receipt", what, kept, found)
    elif not genuine:
        what = "this entry, or one before it, is not as it was when the receipt was given"
        verdict.fault(entry, "receipt", what, kept, f"{entry}-{hash[: len(receipt.hash)]}")
    corrected = _correction_of(entry, marks) if genuine else None
    verdict.receipts.append({"entry": entry, "genuine": genuine, "corrected": corrected})


def _correction_of(entry: int, marks: CorrectionIndex) -> str | None:
    ways = {
        "voided": marks.voided,
        "made impossible": marks.impossible,
        "amended": marks.amended,
        "decided again": marks.retold,
    }
    for way, marked in ways.items():
        if mark := marked(entry):
            return f"{way} by entry {mark.by}"
    return None
