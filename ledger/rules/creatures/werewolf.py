"""Werewolves, after OakthorneWiki's "Werewolf Regeneration"."""

from ledger.rules.creatures.creature import Creature
from ledger.rules.tables import HEALING_INTERVALS
from ledger.rules.time import MINUTE

WEREWOLF = Creature(
    "a werewolf",
    intervals=HEALING_INTERVALS | {"lethal": (15 * MINUTE,)},
    power="primal_urge",
    regenerates=True,
    resists_poison=True,
    shapes={
        "hishu": {},
        "dalu": {"stamina": 1, "size": 1},
        "gauru": {"stamina": 2, "dexterity": 1, "size": 2},
        "urshul": {"stamina": 2, "dexterity": 2, "size": 1},
        "urhan": {"stamina": 1, "dexterity": 2, "size": -1},
    },
)
