"""The public Python API. Only these names are promised to last: see docs/api.md."""

from ledger.application.orders import Order
from ledger.cli.chat import Reply, reply
from ledger.domain.commands import Dice
from ledger.domain.medic import Medic
from ledger.domain.procedures.actions import FreeRoll
from ledger.domain.procedures.campaign import Note, SetRule
from ledger.domain.procedures.care import BeginCare, EndCare
from ledger.domain.procedures.conditions import AddCondition, ResolveCondition
from ledger.domain.procedures.creatures import ChangeForm
from ledger.domain.procedures.damage import Heal, HealAll, Injure, Kill
from ledger.domain.procedures.knockout import KnockOut
from ledger.domain.procedures.natural_healing import Recover, SetActivity
from ledger.domain.procedures.poison import Poison
from ledger.domain.procedures.scene import Scene
from ledger.domain.procedures.several import Several
from ledger.domain.procedures.sheet import Add, Edit, Retire
from ledger.domain.procedures.time import Advance, AdvanceTo, SetDate, Turn
from ledger.domain.procedures.treatment import StopTreatment, Treat
from ledger.domain.procedures.willpower import GainWillpower, SpendWillpower
from ledger.errors import Invalid, NeedsConfirmation, Raced, Refused, Unavailable, WoundbookError
from ledger.rules.armor import Armor
from ledger.rules.sheet import Sheet
from ledger.woundbook import Woundbook

__all__ = [
    "Add",
    "AddCondition",
    "Advance",
    "AdvanceTo",
    "Armor",
    "BeginCare",
    "ChangeForm",
    "Dice",
    "Edit",
    "EndCare",
    "FreeRoll",
    "GainWillpower",
    "Heal",
    "HealAll",
    "Injure",
    "Invalid",
    "Kill",
    "KnockOut",
    "Medic",
    "NeedsConfirmation",
    "Note",
    "Order",
    "Poison",
    "Raced",
    "Recover",
    "Refused",
    "Reply",
    "ResolveCondition",
    "Retire",
    "Scene",
    "SetActivity",
    "SetDate",
    "SetRule",
    "Several",
    "Sheet",
    "SpendWillpower",
    "StopTreatment",
    "Treat",
    "Turn",
    "Unavailable",
    "Woundbook",
    "WoundbookError",
    "reply",
]
