"""The public Python API. Only these names are promised to last: see docs/api.md."""

from ledger.application.orders import Order
from ledger.application.woundbook import Woundbook
from ledger.domain.commands import (
    Add,
    AddCondition,
    Advance,
    AdvanceTo,
    BeginCare,
    Dice,
    Edit,
    EndCare,
    FreeRoll,
    GainWillpower,
    Heal,
    Injure,
    Note,
    Poison,
    Recover,
    ResolveCondition,
    SetActivity,
    SetRule,
    SpendWillpower,
    StopTreatment,
    Treat,
)
from ledger.domain.medic import Medic
from ledger.errors import Invalid, NeedsConfirmation, Raced, Refused, Unavailable, WoundbookError
from ledger.rules.sheet import Sheet

__all__ = [
    "Add",
    "AddCondition",
    "Advance",
    "AdvanceTo",
    "BeginCare",
    "Dice",
    "Edit",
    "EndCare",
    "FreeRoll",
    "GainWillpower",
    "Heal",
    "Injure",
    "Invalid",
    "Medic",
    "NeedsConfirmation",
    "Note",
    "Order",
    "Poison",
    "Raced",
    "Recover",
    "Refused",
    "ResolveCondition",
    "SetActivity",
    "SetRule",
    "Sheet",
    "SpendWillpower",
    "StopTreatment",
    "Treat",
    "Unavailable",
    "Woundbook",
    "WoundbookError",
]
