"""Decides what may be shown in a report that leaves some characters out."""

from collections.abc import Sequence

from ledger.application.queries.audit import RollAudit
from ledger.application.queries.reader import CampaignReader
from ledger.application.repository import CampaignRepository
from ledger.domain.commands import Add, Command, Note, SetActivity
from ledger.domain.corrections import entry_corrected_by
from ledger.domain.events.base import GameEvent
from ledger.domain.events.record import Sealed
from ledger.domain.rolls import Check, Term, arithmetic
from ledger.domain.state import CampaignState
from ledger.errors import Refused
from ledger.forecast.forecast import forecast_in, remarks_on_patient
from ledger.forecast.results import Forecast
from ledger.report.data import ReportRoll
from ledger.rules.sheet import Sheet
from projections.command_text import format_command
from projections.rolls import explained_term

_PRIVATE_TERMS = {*Sheet.model_fields, "unskilled", "wound-penalty", "pain"}
_MEDICS_FATE = ("medic-dying", "medic-dead")


def identify_shown(reader: CampaignReader, name: str) -> int:
    id = reader.identify(name)
    if id not in reader.current.characters:
        raise Refused(
            f"{name} is not in the story: that `add` is voided.",
            f"Leave that name out, or see `woundbook audit {id}`.",
        )
    return id


class Visibility(CampaignReader):
    """A reader that shows only the characters `named`. With none, it shows everything."""

    def __init__(self, repository: CampaignRepository, head: Sealed, named: Sequence[int]) -> None:
        super().__init__(repository, head)
        self.named, self.whole = named, not named

    def hides(self, who: int | str | None) -> bool:
        return not self.whole and isinstance(who, int) and who not in self.named

    def command(self, slot: int, command: Command) -> str | None:
        """As typed, less the dice, which may be anyone's. None if it is about someone else."""
        subject = slot if isinstance(command, Add | Note) else getattr(command, "character", None)
        if isinstance(command, SetActivity):
            ours = tuple(who for who in command.characters if not self.hides(who))
            command, subject = command.replace(characters=ours), (ours or command.characters)[0]
        return None if self.hides(subject) else format_command(command, (), self.current.name)

    def _about_those_named(self, correction: int) -> bool:
        """Whether a correction, and the entry that it corrects, name nobody who is left out."""
        command = self.repository.seal(correction).command
        if (corrected := entry_corrected_by(command)) is None:
            # A character's id is the number of its `add`.
            return not any(map(self.hides, command.characters_named or [correction]))
        hidden = any(map(self.hides, command.characters_named))
        return not hidden and self._about_those_named(corrected)

    def sentence(self, event: GameEvent) -> str | None:
        for field in () if self.whole else ("cause", "short"):
            if getattr(event, field, None) in _MEDICS_FATE:
                event = event.replace(**{field: "medic-unable"})
        return super().sentence(event)

    def forecast(self, state: CampaignState, id: int) -> Forecast:
        """Without the pool and the state of a carer who is left out."""
        forecast, character = forecast_in(state, id), state.characters[id]
        if forecast.plans and character.care and self.hides(character.care.medic.by):
            forecast.plans[0].assumes = forecast.plans[0].assumes.rsplit(" (", 1)[0]
            forecast.remarks = list(remarks_on_patient(character))
        return forecast

    def attribution(self, correction: int) -> str:
        if self._about_those_named(correction):
            return super().attribution(correction)
        return f"by #{correction} ({self.repository.seal(correction).by})"

    def roll(self, audit: RollAudit, check: Check, seal: Sealed) -> ReportRoll:
        record, terms, effects = audit.roll, audit.terms, audit.effects
        tracks = None if self.hides(check.patient) else (audit.track_before, audit.track_after)
        if tracks is None:
            record.title = check.title(
                lambda who: "someone else" if self.hides(who) else record.roller
            )
            record.patient, effects = None, []
        elif self.hides(check.roller):
            # The roll showed how many dice the medic had, so their sum is no secret.
            seen = [term for term in check.terms if term.name not in _PRIVATE_TERMS]
            dice = check.pool.size - sum(term.dice for term in seen)
            seen.insert(0, Term(name="own-dice", dice=dice, entry=record.entry))
            record.terms, record.arithmetic = [], arithmetic(seen, check.pool)
            terms = [explained_term(term, check) for term in seen]
        return ReportRoll(record, terms, audit.odds, tracks, effects, seal.by, seal.receipt)
