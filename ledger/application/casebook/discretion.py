"""Decides what may be told in a casebook that leaves some characters out."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ledger.application.auditing import RollAudit
from ledger.application.casebook.cases import CaseRoll
from ledger.application.journal import Journal
from ledger.application.reading import Reader
from ledger.domain.commands import Add, Command, Dice, Note, SetActivity, named_in
from ledger.domain.corrections import Correction, Insert, Rewrite
from ledger.domain.events.record import Sealed
from ledger.domain.rolls import Check, Term, arithmetic
from ledger.domain.text import folded
from ledger.errors import Refused
from ledger.rules.sheet import Sheet
from projections.spelling import spelled

_PRIVATE_TERMS = {*Sheet.model_fields, "unskilled", "wound-penalty", "pain"}
_MEDICS_FATE = re.compile(r": the (medic|carer) (is Dying|is dead|died)\.$")


class DiscreetReader(Reader):
    """With no names, it tells everything."""

    def __init__(self, journal: Journal, names: Sequence[str]) -> None:
        super().__init__(journal)
        self.whole = not names
        self.shown = list(dict.fromkeys(map(self._in_the_story, names))) or list(self.party.cast())
        ours = {folded(self.party.name(id)) for id in self.shown}
        others = {folded(name) for name in self.party.names.values()} - ours
        self._others = [re.compile(rf"(?<!\w){re.escape(name)}(?!\w)") for name in others]

    def _in_the_story(self, name: str) -> int:
        id = self.identify(name)
        if id not in self.party.charts:
            raise Refused(
                f"{name} is not in the story: the entry that added her is voided.",
                f"Leave her out, or see `woundbook audit {id}`.",
            )
        return id

    def hides(self, who: int | str | None) -> bool:
        return not self.whole and isinstance(who, int) and who not in self.shown

    def command(self, slot: int, command: Command, dice: Sequence[Dice]) -> str | None:
        """As typed, less the others' dice. None if it is about someone else."""
        if isinstance(command, SetActivity):
            ours = tuple(who for who in command.characters if not self.hides(who))
            if not ours:
                return None
            command = command.but(characters=ours)
        elif self.hides(
            slot if isinstance(command, Add | Note) else vars(command).get("character")
        ):
            return None
        return spelled(command, [d for d in dice if not self.hides(d.character)], self.party.name)

    def remark(self, text: str, *about: tuple[int, Command]) -> str:
        """Free text could say anything, so it is kept only if it is about ours and names no other.

        `about` is each wording of the slot that it was written on, with the slot's number.
        """
        if self.whole or not text:
            return text
        for slot, command in about:
            # An `add` names nobody: the character's id is the number of its slot.
            if any(self.hides(who) for who in named_in(command) or [slot]):
                return ""
        return "" if any(name.search(folded(text)) for name in self._others) else text

    def sentence(self, words: str) -> str:
        return words if self.whole else _MEDICS_FATE.sub(r": the \1 could not go on.", words)

    def attribution(self, correction: int) -> str:
        seal = self.journal.seal(correction)
        if self.remark(getattr(seal.command, "reason", ""), *self._corrected_by(seal)):
            return super().attribution(correction)
        return f"by #{correction} ({seal.by})"

    def _corrected_by(self, seal: Sealed) -> list[tuple[int, Command]]:
        command = seal.command
        if isinstance(command, Insert):
            return [(seal.entry, command.command)]
        if not isinstance(command, Correction):
            return [(seal.entry, command)]
        new = [(command.entry, command.command)] if isinstance(command, Rewrite) else []
        return new + self._corrected_by(self.journal.seal(command.entry))

    def roll(self, audit: RollAudit, check: Check, seal: Sealed) -> CaseRoll:
        roll = CaseRoll(
            audit.roll,
            audit.terms,
            audit.odds,
            (audit.track_before, audit.track_after),
            [self.sentence(words) for words in audit.effects],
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

    def _as_one_sum(self, roll: CaseRoll, check: Check) -> CaseRoll:
        """The roll showed how many dice she had, so that much is no secret."""
        dice = sum(term.dice for term in check.terms if term.name in _PRIVATE_TERMS)
        own = Term(name="her-own-dice", dice=dice, entry=roll.record.entry)
        terms = [own, *(term for term in check.terms if term.name not in _PRIVATE_TERMS)]
        told = {**dict(own), "title": own.title, "rule": "her sheet is not in this chart"}
        record = replace(
            roll.record, terms=[dict(t) for t in terms], arithmetic=arithmetic(terms, check.pool)
        )
        rest = [term for term in roll.terms if term["name"] not in _PRIVATE_TERMS]
        return replace(roll, record=record, terms=[told, *rest])
