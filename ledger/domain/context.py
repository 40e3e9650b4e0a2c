"""One command being decided: the world as it changes, and the facts so far."""

from collections.abc import Callable
from typing import NamedTuple, Protocol, TypedDict

from ledger.domain.character import Character
from ledger.domain.events.base import CharacterEvent, GameEvent
from ledger.domain.events.character import Rolled
from ledger.domain.medic import Who
from ledger.domain.rolls import Check, Roll, Term, Throw
from ledger.domain.state import CampaignState
from ledger.errors import Refused
from ledger.rules.settings import Settings


class DiceSource(Protocol):
    """Chance is passed in: from the table, or from the record when a slot is decided again."""

    def keep(self, check: Check, context: "DecisionContext") -> Throw | None:
        """The dice, if any, that were typed for a treatment that is beginning."""

    def roll(self, check: Check, kept: Throw | None, context: "DecisionContext") -> Roll: ...


class ClockTarget(NamedTuple):
    """What a command moves the clock for."""

    until: Callable[[], int | None]  # the time to head for; None once the wait is over
    cut_short: Callable[[], str | None] = lambda: None
    patient: int | None = None  # of the treatment that is waited for
    open_ended: bool = False


class Stamp(TypedDict):
    entry: int
    at: int


class CharacterStamp(Stamp):
    character: int


class DecisionContext:
    def __init__(self, state: CampaignState, entry: int, dice: DiceSource) -> None:
        self.state = state.copy()
        self.entry = entry
        self.dice = dice
        self.now = state.campaign.clock
        self.events: list[GameEvent] = []
        self.touched: dict[int, None] = {}  # whose aftermath is still to come, in order
        self.alarm: str | None = None  # a reason to stop the clock
        self.stopped: str | None = None
        self.rolls = 0

    def __getitem__(self, id: int) -> Character:
        return self.state.characters[id]

    @property
    def settings(self) -> Settings:
        return self.state.campaign.settings

    def living(self, who: Who) -> Character:
        character = self.state.characters.get(who) if isinstance(who, int) else None
        if character is None:
            raise Refused(
                f"The character of entry {who} is not in the story at this point.",
                "`woundbook log` shows when each was added.",
            )
        if character.dead:
            raise Refused(
                f"{character.name} is dead.",
                "If that is a mistake, `woundbook replay` shows the entry to undo or amend.",
            )
        return character

    def stamp(self) -> Stamp:
        return {"entry": self.entry, "at": self.now}

    def on(self, id: int) -> CharacterStamp:
        return {"entry": self.entry, "at": self.now, "character": id}

    def term(self, name: str, dice: int) -> Term:
        """A term that the present command brings to a pool."""
        return Term(name=name, dice=dice, entry=self.entry)

    def emit(self, event: GameEvent) -> None:
        self.events.append(event)
        self.state.apply(event)
        if isinstance(event, CharacterEvent):
            self.touched[event.character] = None

    def roll(self, id: int, check: Check, kept: Throw | None = None) -> Roll:
        roll = self.dice.roll(check, kept, self)
        self.rolls += 1
        self.emit(Rolled(**self.on(id), roll=roll, track=self[id].track))
        return roll
