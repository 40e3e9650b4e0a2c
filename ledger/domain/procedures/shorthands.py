"""Commands that leave something to the present state. Each is stored as what it means."""

import re
from typing import Any

from ledger.domain.character import Character, Who
from ledger.domain.commands import CharacterCommand, GameCommand, MedicCommand
from ledger.domain.procedures.actions import FreeRoll
from ledger.domain.procedures.treatment import PROCEDURES, Treat
from ledger.domain.state import CampaignState
from ledger.domain.text import Text, hyphenated, titled
from ledger.errors import Invalid, Refused
from ledger.rules.sheet import TRAITS
from ledger.rules.tables import UNSKILLED


class TreatAsNeeded(MedicCommand):
    """The one treatment that the patient can have. `options` has the other fields of a Treat."""

    options: dict[str, Any]

    def in_state(self, state: CampaignState) -> GameCommand:
        patient, settings = _character(state, self.character), state.campaign.settings
        kinds = [kind for kind, each in PROCEDURES.items() if not each.objection(patient, settings)]
        if len(kinds) != 1:
            raise Refused(
                f"{patient.name} could have {' or '.join(kinds) or 'no treatment'}.",
                f"Name the treatment: {', '.join(kinds or PROCEDURES)}.",
                "which-treatment",
            )
        treat = Treat(character=patient.id, medic=self.medic, kind=kinds[0], **self.options)
        return treat.resolved(int)


class RollTraits(CharacterCommand):
    """A FreeRoll whose pool is a sum such as stamina+medicine-1. `options` has its other fields."""

    pool: Text
    options: dict[str, Any]

    def in_state(self, state: CampaignState) -> GameCommand:
        sheet, pool, words = _character(state, self.character).sheet, 0, []
        for sign, word in re.findall(
            r"([+-]?)\s*((?:[^+-]|(?<=[a-z])-(?=[a-z]))*)", self.pool.lower()
        )[:-1]:
            if re.fullmatch("[0-9]{1,3}", word := word.strip()):
                title, dice = word, int(word)
            elif trait := _TRAITS.get(hyphenated(word)):
                unskilled = trait == "medicine" and not sheet.medicine
                title = titled(trait) + " (unskilled)" * unskilled
                dice = UNSKILLED if unskilled else sheet.dots(trait)
            else:
                raise Invalid(
                    f"{word[:40]!r} is not a trait on the sheet here.",
                    "Give its dots as a number: stamina+3.",
                )
            pool += -dice if sign == "-" else dice
            words += [sign or "+", title]
        about = " ".join(words).removeprefix("+ ")
        fields = {"character": self.character, "pool": pool, "about": about}
        return FreeRoll.model_validate(fields | self.options)


_TRAITS = {
    hyphenated(name): trait.name
    for trait in TRAITS.values()
    for name in (trait.name, trait.short)
    if name
}


def _character(state: CampaignState, id: Who) -> Character:
    if not isinstance(id, int) or id not in state.characters:
        raise Refused(
            "That character is not in the story at this point.", "See the log.", "not-in-story"
        )
    return state.characters[id]
