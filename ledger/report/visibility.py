"""Decides what may be shown in a report that leaves some characters out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ledger.application.queries.audit import RollAudit
from ledger.application.queries.reader import CampaignReader
from ledger.application.repository import CampaignRepository
from ledger.domain.commands import Add, Command, Note, SetActivity
from ledger.domain.corrections import Amend, entry_corrected_by
from ledger.domain.events.base import GameEvent
from ledger.domain.events.record import Sealed
from ledger.domain.rolls import Check, Term, arithmetic
from ledger.domain.text import casefolded
from ledger.errors import Refused
from ledger.forecast.results import Forecast
from ledger.report.data import ReportRoll
from ledger.rules.sheet import Sheet
from projections.command_text import format_command
from projections.rolls import ExplainedTerm, pool_term

_PRIVATE_TERMS = {*Sheet.model_fields, "unskilled", "wound-penalty", "pain"}
_MEDICS_FATE = ("medic-dying", "medic-dead")


class Visibility(CampaignReader):
    """With no names, it shows everything."""

    def __init__(self, repository: CampaignRepository, head: Sealed, names: Sequence[str]) -> None:
        super().__init__(repository, head)
        self.whole, self.story = not names, repository.story(head.entry)
        self.shown = list(dict.fromkeys(map(self._in_the_story, names))) or list(
            self.current.present()
        )
        ours = {casefolded(self.current.name(id)) for id in self.shown}
        others = {casefolded(name) for name in self.current.names.values()} - ours
        self._others = [re.compile(rf"(?<!\w){re.escape(name)}(?!\w)") for name in others]

    def _in_the_story(self, name: str) -> int:
        id = self.identify(name)
        if id not in self.current.characters:
            raise Refused(
                f"{name} is not in the story: that `add` is voided.",
                f"Leave that name out, or see `woundbook audit {id}`.",
            )
        return id

    def hides(self, who: int | str | None) -> bool:
        return not self.whole and isinstance(who, int) and who not in self.shown

    def command(self, slot: int, command: Command) -> str | None:
        """As typed, less the dice, which may be anyone's. None if it is about someone else."""
        subject = slot if isinstance(command, Add | Note) else getattr(command, "character", None)
        if isinstance(command, SetActivity):
            ours = tuple(who for who in command.characters if not self.hides(who))
            command, subject = command.replace(characters=ours), (ours or command.characters)[0]
        return None if self.hides(subject) else format_command(command, (), self.current.name)

    def remark(self, text: str, on: int | None = None) -> str:
        """Free text could say anything, so it is kept only if it names nobody who is left out,
        and the entry that it was written on is about none but ours, in any of its wordings.
        """
        if self.whole or not text:
            return text
        for slot, command in self._wordings(on) if on else ():
            # A character's id is the slot of its `add`. Any other slot that names nobody is
            # about the whole campaign.
            if any(self.hides(who) for who in command.characters_named or [slot]):
                return ""
        return "" if any(name.search(casefolded(text)) for name in self._others) else text

    def _wordings(self, entry: int) -> Iterator[tuple[int, Command]]:
        """Of the slot that an entry brought in or corrected, each with that slot's number."""
        command = self.repository.seal(entry).command
        if isinstance(command, Amend):
            yield command.entry, command.command
        if (corrected := entry_corrected_by(command)) is not None:
            yield from self._wordings(corrected)
        elif slot := self.story.retold.get(entry):
            yield from ((entry, wording.command) for wording in slot.wordings)
        else:
            yield entry, command

    def sentence(self, event: GameEvent) -> str | None:
        for field in () if self.whole else ("cause", "short"):
            if getattr(event, field, None) in _MEDICS_FATE:
                event = event.replace(**{field: "medic-unable"})
        return super().sentence(event)

    def forecast(self, forecast: Forecast) -> Forecast:
        """Less the pool and the state of a carer who is left out."""
        plans = [
            replace(plan, assumes=self.remark(plan.assumes) or plan.assumes.rsplit(" (", 1)[0])
            for plan in forecast.plans
        ]
        return replace(forecast, plans=plans, remarks=list(filter(self.remark, forecast.remarks)))

    def attribution(self, correction: int) -> str:
        seal = self.repository.seal(correction)
        if self.remark(getattr(seal.command, "reason", ""), on=correction):
            return super().attribution(correction)
        return f"by #{correction} ({seal.by})"

    def roll(self, audit: RollAudit, check: Check, seal: Sealed) -> ReportRoll:
        roll = ReportRoll(
            audit.roll,
            audit.terms,
            audit.odds,
            (audit.track_before, audit.track_after),
            audit.effects,
            seal.by,
            seal.receipt,
        )
        if self.hides(check.patient):
            title = check.title(
                lambda who: "someone else" if self.hides(who) else audit.roll.roller
            )
            record = replace(roll.record, title=title, patient=None)
            return replace(roll, record=record, tracks=None, effects=[])
        return self._as_one_sum(roll, check) if self.hides(check.roller) else roll

    def _as_one_sum(self, roll: ReportRoll, check: Check) -> ReportRoll:
        """The roll showed how many dice the medic had, so that much is no secret."""
        dice = sum(term.dice for term in check.terms if term.name in _PRIVATE_TERMS)
        own = Term(name="own-dice", dice=dice, entry=roll.record.entry)
        terms = [own, *(term for term in check.terms if term.name not in _PRIVATE_TERMS)]
        told = ExplainedTerm(
            **pool_term(own), title=own.title, rule="that sheet is not in this chart"
        )
        record = replace(
            roll.record, terms=list(map(pool_term, terms)), arithmetic=arithmetic(terms, check.pool)
        )
        rest = [term for term in roll.terms if term["name"] not in _PRIVATE_TERMS]
        return replace(roll, record=record, terms=[told, *rest])
