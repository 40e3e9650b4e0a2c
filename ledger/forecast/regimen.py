"""What a plan has her do, and the plans that every forecast compares."""

from typing import NamedTuple

from ledger.domain.character import Care, Character
from ledger.domain.medic import Medic
from ledger.rules.tables import Activity


class Regimen(NamedTuple):
    activity: Activity
    care: Care | None


def care_from(character: Character, medic: Medic, hours: int | None, now: int) -> Care:
    """New care replaces the old with no break."""
    return Care(
        medic=medic, hours=hours, since=character.care.since if character.care else now, entry=0
    )


def usual_regimens(character: Character, now: int) -> dict[str, Regimen]:
    def cared(medic: Medic) -> Regimen:
        return Regimen("bed-rest", care_from(character, medic.filled_in(), None, now))

    return {
        "present plan": Regimen(character.exertion.activity, character.care),
        "bed rest": Regimen("bed-rest", None),
        "home care": cared(Medic(staff="nurses", penalties=("home-care",))),
        "hospital": cared(Medic(staff="hospital", equipment="typical-facility")),
        "staying active": Regimen("strenuous", None),
    }
