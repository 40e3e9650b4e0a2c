"""Spending and regaining Willpower."""

from typing import Annotated

from ledger.domain.character import Character
from ledger.domain.commands import Amount, CombinableCommand
from ledger.domain.events.character import WillpowerChanged
from ledger.domain.rolls import NameLookup
from ledger.domain.state import DecisionContext
from ledger.domain.syntax import number
from ledger.errors import Refused


class GainWillpower(CombinableCommand, topic="willpower-gain.v1", verb="willpower"):
    """Restores `amount` points of Willpower, up to the maximum."""

    amount: Annotated[Amount, number("--gain", "Regain this many points, up to the maximum.")]

    def for_players(self, who: str, name: NameLookup) -> str:
        return f"{self.amount} Willpower regained by {who}"

    def decide(self, context: DecisionContext) -> None:
        change_willpower(context, context.living(self.character).id, self.amount)


class SpendWillpower(CombinableCommand, topic="willpower-spend.v1", verb="willpower"):
    """Spends `amount` points of Willpower on something other than a roll."""

    amount: Annotated[Amount, number("--spend", "Spend this many points.")]

    def for_players(self, who: str, name: NameLookup) -> str:
        return f"{self.amount} Willpower spent by {who}"

    def decide(self, context: DecisionContext) -> None:
        character = context.living(self.character)
        check_willpower(character, self.amount)
        change_willpower(context, character.id, -self.amount)


def check_willpower(character: Character, needed: int) -> None:
    if character.willpower < needed:
        raise Refused(
            f"{character.name} has {character.willpower} Willpower, and cannot spend {needed}.",
            "Spend less, or first record the Willpower that was regained.",
            "no-willpower",
        )


def change_willpower(context: DecisionContext, id: int, by: int) -> None:
    character = context[id]
    willpower = min(character.willpower + by, character.sheet.willpower)
    context.emit(
        WillpowerChanged(**context.on(id), by=willpower - character.willpower, willpower=willpower)
    )
