"""The rule behind each term of a pool, in a few words."""

from ledger.domain.rolls import Check, Term
from ledger.rules import tables
from ledger.rules.sheet import Sheet

_RULES = {
    **dict.fromkeys(Sheet.model_fields, "from the sheet"),
    **dict.fromkeys(tables.STAFF, "the staff's pool"),
    **dict.fromkeys(
        [*tables.FIELD.equipment, *tables.WARD.equipment], "equipment; one piece counts"
    ),
    **dict.fromkeys([*tables.FIELD.penalties, *tables.WARD.penalties], "a listed penalty"),
    **dict.fromkeys(tables.DISTRACTIONS, "the worst distraction"),
    **dict.fromkeys(map(tables.activity_term, tables.ACTIVITY), "the interval's hardest activity"),
    "unskilled": "no dots in Medicine",
    "self-treatment": "the medic is the patient",
    "specialty": "a specialty adds a die",
    "modifier": "the Storyteller's modifier",
    "willpower": "a point spent before the roll",
    "wound-penalty": "wounds weigh on actions",
    "pain": "Health Crisis: 6 less Stamina",
    "care": "the carer's successes, up to Stamina",
    "pool": "as the Storyteller named it",
    tables.FRUSTRATED: "one stack",
    tables.GLOWING_HEALTH: "the glowing-bonus setting",
}


def rule_of(term: Term, check: Check) -> str:
    if check.purpose == "resistance" and term.name.endswith("-activity"):
        return "exertion while Poisoned"
    return _RULES.get(term.name, "")
