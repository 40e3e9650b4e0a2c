"""Patches one slot, and decides the story again from there."""

from collections.abc import Callable, Sequence

from ledger import rules
from ledger.corrections.queues import Queues, by_queue
from ledger.corrections.recorded_dice import RecordedDice
from ledger.domain.commands import Dice
from ledger.domain.context import DecisionContext
from ledger.domain.corrections import Amend, Insert, Patch, Reinstate, Rewrite, Void
from ledger.domain.decide import decide, decide_again
from ledger.domain.slot import CommandRevision, Slot, Span
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import Ask, DiceNeeded, PendingRoll, TableDice


def fold(slots: Sequence[Slot]) -> CampaignState:
    state = CampaignState()
    for slot in slots:
        for event in () if slot.voided else slot.events_from(state.campaign.clock):
            state.apply(event)
    return state


class Retelling:
    """`before` and `after` are the story's slots, place for place."""

    def __init__(
        self,
        story: Sequence[Slot],
        place: int,
        state: CampaignState,
        patch: Patch | None,
        entry: int,
        throw_die: Callable[[], int] | None,
        ask: Ask | None = None,
    ) -> None:
        """`world` is how things stood before `place`. With no patch, only the rules can differ."""
        self.before, self.place, self.state, self.entry = list(story), place, state, entry
        self.warnings: list[str] = []
        self.stopped: str | None = None
        self.unused: list[Dice] = []
        self.pending: PendingRoll | None = None  # the die at which a rehearsal stopped
        self.reached = place  # the first place that is not decided
        self.table = TableDice(entry, (), throw_die)
        self._ask = ask
        if isinstance(patch, Insert):
            self.before.insert(place, _empty_slot(entry, patch))
        self.after = list(self.before)
        self.queues = Queues(self.before, place if isinstance(patch, Reinstate) else None)
        self.dealer = RecordedDice(self.after, self.queues, self.table)
        for earlier, slot in enumerate(self.before[:place]):
            for event in () if slot.voided else slot.facts:
                self.dealer.bouts.see(event, earlier)
        try:
            self._decide_from(self._apply(patch))
        except DiceNeeded as unthrown:
            self.pending = unthrown.call
        else:
            self._deal_hands()

    def _apply(self, patch: Patch | None) -> bool:
        """Gives whether the patched slot has a new command, to be run as a live one."""
        slot = self.after[self.place]
        if isinstance(patch, Void):
            self.after[self.place] = slot.replace(
                voided=True, queued=self.queues.withdraw(self.place)
            )
        self.queues.rewind(self.place)
        if isinstance(patch, Reinstate | Insert):
            self.after[self.place] = slot.replace(voided=False)
        live = self._reword(slot, patch) if isinstance(patch, Amend) else isinstance(patch, Insert)
        if live and isinstance(patch, Rewrite):
            self.table.unused, self.table.ask = list(patch.dice), self._ask
        return live

    def _reword(self, slot: Slot, patch: Amend) -> bool:
        note = slot.note if patch.note is None else patch.note
        known = [w for w in slot.wordings if (w.command, w.dice) == (patch.command, patch.dice)]
        if (
            patch.command == slot.wording.command
            and not patch.dice
            and (note != slot.note or not known)
        ):
            known = [slot.wording]
        # A wording that the slot has had keeps its calendar and its dice. That is what makes
        # amending a note change nothing else, and amending back restore everything.
        lineage = (*slot.wording.lineage, self.entry)
        new = CommandRevision(command=patch.command, dice=patch.dice, span=Span(), lineage=lineage)
        wording = known[-1] if known else new
        others = [other for other in slot.wordings if other is not wording]
        self.after[self.place] = slot.replace(note=note, wordings=(*others, wording))
        if known and wording is not slot.wording:
            in_force = {entry for other in self.after for entry in other.wording.lineage}
            self.queues.reword({other.lineage[-1] for other in slot.wordings}, in_force)
        return not known

    def _decide_from(self, live: bool) -> None:
        for place in range(self.place, len(self.after)):
            self.reached = place
            if not self.after[place].voided:
                self._decide(place, live and place == self.place)
        self.reached = len(self.after)

    def _decide(self, place: int, live: bool) -> None:
        slot, start, refusal = self.after[place], self.state.campaign.clock, None
        context = DecisionContext(self.state, slot.number, self.dealer)
        self.dealer.enter(place)
        if live:
            decide(context, slot.wording.command, self.warnings.append)
            wording = slot.wording.replace(span=Span.of(slot.number, context.events))
            self.after[place] = self.after[place].replace(wordings=(*slot.wordings[:-1], wording))
            self.stopped, self.unused = context.stopped, self.table.unused
            self.table.unused, self.table.ask = [], None
        else:
            refusal = decide_again(context, slot.wording.command, slot.wording.span)
        self.dealer.watch(context)
        self.state, events = context.state, tuple(context.events)
        if refusal != slot.refusal or events != slot.events_from(start):
            self.after[place] = self.after[place].replace(
                facts=events, start=start, refusal=refusal, rules=rules.VERSION
            )

    def _deal_hands(self) -> None:
        hands = self.queues.hands()
        for place, slot in enumerate(self.after):
            hand = hands.get(place, ())
            if not slot.voided and hand != by_queue(slot.queued):
                self.after[place] = slot.replace(queued=hand)


def _empty_slot(entry: int, patch: Insert) -> Slot:
    """An inserted slot is one that was voided and empty until now."""
    wording = CommandRevision(command=patch.command, dice=patch.dice, span=Span(), lineage=(entry,))
    return Slot(
        number=entry,
        wordings=(wording,),
        note=patch.note or "",
        voided=True,
        rules=rules.VERSION,
        start=0,
        facts=(),
    )
