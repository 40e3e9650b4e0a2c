"""What a forecast assumes or leaves out, in words."""

from collections.abc import Iterable, Iterator

from ledger.domain.character import Character
from ledger.domain.procedures.actions import character_of
from ledger.domain.state import CampaignState
from ledger.domain.text import counted
from ledger.forecast.regimen import Regimen
from ledger.rules.tables import TREATMENTS, activity_term, care_hours_needed


def assumptions(state: CampaignState, regimen: Regimen, pool: int | None) -> str:
    """bed rest, care by Ana (3 dice, 8 hours a day)."""
    activity, care = activity_term(regimen.activity).replace("-", " "), regimen.care
    if care is None:
        return f"{activity}, no care"
    details = ["no roll yet" if pool is None else dice(pool)]
    if care.hours:
        details.append(f"{counted(care.hours, 'hour')} a day")
    return f"{activity}, care by {state.name(care.medic.roller)} ({', '.join(details)})"


def dice(pool: int) -> str:
    return counted(pool, "die", "dice") if pool > 0 else "a chance die"


def on_patient(character: Character) -> Iterator[str]:
    if character.dying and character.track.marked:
        yield f"{character.name} is Dying. Times assume a rescue now, and no more bleeding."
    if character.in_crisis:
        yield (
            f"{character.name} is in a Health Crisis, and nothing heals until it is treated. "
            "Times run from when it ends, and the risk is of another."
        )
    if character.poison:
        yield f"{character.name} is Poisoned. The damage that the poison may yet do is left out."
    if others := [TREATMENTS[kind].title for kind in character.treatments if kind != "dying"]:
        yield f"Treatment under way is left out: {', '.join(others)}."


def on_care(
    state: CampaignState, character: Character, regimens: Iterable[Regimen]
) -> Iterator[str]:
    needed = care_hours_needed(character.track)
    for care in filter(None, (regimen.care for regimen in regimens)):
        if care.hours and care.hours < needed:
            yield (
                f"These wounds need {needed} hours of care a day, so {care.hours} count only once "
                "enough has healed."
            )
        carer = character_of(state, care.medic)
        if carer and carer.id != character.id:
            if carer.down:
                yield f"{carer.name} cannot act, so that care is left out."
            else:
                yield f"{carer.name}'s pool is as it stands now: a carer's own healing is left out."
