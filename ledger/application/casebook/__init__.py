"""All that a report shows of some characters, and nothing of the others."""

from ledger.application.casebook.cases import Casebook
from ledger.application.casebook.gathering import casebook

__all__ = ["Casebook", "casebook"]
