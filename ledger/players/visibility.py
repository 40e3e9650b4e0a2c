"""The privacy rule of the chart and the recap: a list of what may be shown.

A command, a pool's term or a piece of free text is left out unless this module allows it. No text
is ever searched for names, since a character can be named in any number of ways.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ledger.application.queries.reader import CampaignReader
from ledger.domain.character import Character, character_id, entry_that_added
from ledger.domain.commands import CharacterCommand, Command, MedicCommand
from ledger.domain.events.base import GameEvent
from ledger.domain.events.character import Rolled
from ledger.domain.events.healing import CareEnded, CareFellShort
from ledger.domain.events.treatment import TestEnded, TreatmentCalledOff
from ledger.domain.medic import Who
from ledger.domain.procedures.actions import FreeRoll
from ledger.domain.procedures.campaign import Note, SetRule
from ledger.domain.procedures.conditions import ResolveCondition
from ledger.domain.procedures.damage import Heal, HealAll, Injure
from ledger.domain.procedures.natural_healing import SetActivity
from ledger.domain.procedures.several import Several
from ledger.domain.procedures.sheet import Add
from ledger.domain.procedures.time import Advance
from ledger.domain.procedures.treatment import Treat
from ledger.domain.procedures.willpower import SpendWillpower
from ledger.domain.rolls import Check, Roller, Term
from ledger.domain.state import CampaignState
from ledger.errors import Invalid, Refused
from ledger.forecast.forecast import forecast_in, remarks_on_patient
from ledger.forecast.results import Forecast
from ledger.rules.tables import FIELD, WARD
from ledger.text.commands import format_command
from ledger.text.events import sentence
from projections.status import StatusProjection

SOMEONE_ELSE = "someone else"
OWN_DICE = "own-dice"

# The terms of a medic's roll that the whole table can see. The others are shown as one sum.
_CIRCUMSTANCES = {*FIELD.equipment, *FIELD.penalties, *WARD.equipment, *WARD.penalties, "modifier"}
# The rules refuse these commands only for something about their own characters.
_OWN_REFUSALS = (Injure, Heal, HealAll, Several, SpendWillpower, ResolveCondition)


class Selection(NamedTuple):
    """What the user asked for. With no names it is the player characters, or else `everyone`."""

    names: Sequence[str] = ()
    everyone: bool = False
    notes: bool = False


@dataclass
class Visibility:
    """What may be shown. It must be given each entry's commands in the order of the story.

    names: of the characters who may be shown.
    whole: nobody is left out.
    medics: each left-out medic's name, as of the last command that was shown with that medic.
    """

    names: dict[int, str]
    whole: bool
    notes: bool
    secret_rolls: bool
    medics: dict[int, str] = field(default_factory=dict)

    def shows(self, who: Who) -> bool:
        return isinstance(who, str) or who in self.names  # a string is staff

    def name(self, who: Roller) -> str:
        if isinstance(who, str):
            return who
        return self.names.get(who) or self.medics.get(who, SOMEONE_ELSE)

    def hides_entry(self, command: Command) -> bool:
        """Whether even the entry's effects and corrections are left out."""
        if isinstance(command, Note):
            return not self.notes
        return isinstance(command, FreeRoll) and command.secret and not self.secret_rolls

    def command(self, entry: int, command: Command, then: StatusProjection) -> str | None:
        """What may be shown of a command. Its dice may be anyone's, so they never are."""
        part = self._part_of(entry, command, then)
        return format_command(part, (), self.name) if part else None

    def _part_of(self, entry: int, command: Command, then: StatusProjection) -> Command | None:
        if self.hides_entry(command):
            return None
        subjects = subjects_of(entry, command)
        shown = [who for who in subjects if self.shows(who)]
        if subjects and not shown:
            return None
        match command:
            case Add() if shown != subjects:
                return command.replace(name=self.name(shown[0]), count=None, first_number=None)
            case SetActivity():
                return command.replace(characters=tuple(shown))
            case Several():
                parts = (part for part in command.commands if part.character in shown)
                return command.replace(commands=tuple(parts))
            case MedicCommand(medic=medic) if not self.shows(medic.roller):
                if isinstance(medic.by, int) and medic.by in then.characters:
                    self.medics[medic.by] = then.name(medic.by)
                command = command.replace(medic=medic.replace(specialty=False))
                return command.replace(willpower=False) if type(command) is Treat else command
            case Add() | CharacterCommand() | Advance() | SetRule() | Note():
                return command
        return command if self.whole else None

    def shows_reason(self, entry: int, command: Command) -> bool:
        """A correction's reason is about the entry, so it goes with the entry's characters."""
        if self.hides_entry(command):
            return False
        shown = [self.shows(who) for who in subjects_of(entry, command)]
        return all(shown) or (self.notes and any(shown))

    def shows_refusal(self, command: Command) -> bool:
        own = isinstance(command, _OWN_REFUSALS) and all(map(self.shows, command.characters_named))
        return own or self.whole

    def readers_of(self, event: GameEvent) -> list[int]:
        """The characters in whose histories an event may be shown."""
        if type(event) is Rolled and event.roll.check.secret and not self.secret_rolls:
            return []
        return [id for id in event.characters if id in self.names]

    def sentence(self, event: GameEvent) -> str | None:
        """For an event of a character who is shown."""
        if not self.whole:
            match event:
                case TreatmentCalledOff() | CareEnded() | CareFellShort():
                    event = event.replace(cause=_without_medics_state(event.cause))
                case TestEnded(short=str(cause)):
                    event = event.replace(short=_without_medics_state(cause))
        return sentence(event, self.name)

    def title(self, check: Check) -> str:
        # A patient who is left out has no name here, even one who was a medic earlier.
        return check.title(
            lambda who: self.name(who) if who == check.roller or self.shows(who) else SOMEONE_ELSE
        )

    def terms(self, rolled: Rolled) -> Sequence[Term]:
        """The table saw how many dice a left-out medic rolled, but not where they came from."""
        check = rolled.roll.check
        if self.shows(check.roller):
            return check.terms
        seen = [term for term in check.terms if term.name in _CIRCUMSTANCES]
        own = check.pool.size - sum(term.dice for term in seen)
        return [Term(name=OWN_DICE, dice=own, entry=check.begun or rolled.entry), *seen]

    def forecast(self, state: CampaignState, character: Character) -> Forecast:
        """Without others' chances of a rescue, or a left-out carer's new name, pool and state."""
        forecast = forecast_in(state, character.id)
        if forecast.dying:
            forecast.dying.rescuers = []
        if character.care and not self.shows(carer := character.care.medic.roller):
            forecast.remarks = list(remarks_on_patient(character))
            for present in forecast.plans[:1]:
                activity = present.assumes.partition(",")[0]
                present.assumes = f"{activity}, care by {self.name(carer)}"
        return forecast


def choose(reader: CampaignReader, selection: Selection) -> Visibility:
    present, characters = reader.current.present(), reader.current.characters
    if selection.names and selection.everyone:
        raise Invalid("Names and --all ask for different characters.", "Give one or the other.")
    if selection.names:
        ids = [_in_the_story(reader, name) for name in selection.names]
    elif selection.everyone:
        ids = list(reader.current.names)
    else:
        ids = [id for id in present if characters[id].role == "pc"]
    # Notes may be about an NPC whose `add` is voided, but a mistyped player character is no secret.
    others = (id for id in reader.current.names if id not in ids)
    whole = all(id not in present and _was_pc(reader, id) for id in others)
    names = {id: reader.name(id) for id in ids}
    return Visibility(names, whole, whole or selection.notes, selection.everyone)


def subjects_of(entry: int, command: Command) -> list[Who]:
    """The characters that a command is about, which a medic is not."""
    if isinstance(command, Add):
        return [character_id(entry, index) for index in range(command.count or 1)]
    if isinstance(command, CharacterCommand):
        return [command.character]
    return list(command.characters_named)


def _in_the_story(reader: CampaignReader, name: str) -> int:
    id = reader.identify(name)
    if id not in reader.current.characters:
        raise Refused(
            f"{name} is not in the story: that `add` is voided.",
            f"Leave that name out, or see `woundbook audit {entry_that_added(id)}`.",
        )
    return id


def _was_pc(reader: CampaignReader, id: int) -> bool:
    """Whether a character whose `add` is voided was a player character until then."""
    voided = reader.corrections.voided(entry_that_added(id))
    character = reader.repository.state_at(voided.by - 1).characters.get(id) if voided else None
    return character is not None and character.role == "pc"


def _without_medics_state(cause: str) -> str:
    return "medic-unable" if cause in ("medic-dying", "medic-dead") else cause
