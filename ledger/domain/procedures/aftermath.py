"""What follows from any change to a character, whatever caused it."""

from ledger.domain.context import DecisionContext
from ledger.domain.procedures import care, emergency, natural_healing, treatment


def aftermath(context: DecisionContext) -> None:
    """Ends whatever no longer holds, and resets the healing timers."""
    touched = list(context.touched)
    if any(context[id].down for id in touched):
        touched = list(context.state.campaign.roster)  # she may be anybody's medic
    for id in touched:
        treatment.review(context, id)
        emergency.review(context, id)
        care.review(context, id)
        natural_healing.reschedule(context, id)
    context.touched.clear()
