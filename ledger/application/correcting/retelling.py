"""Patches one slot, and decides the story again from there."""

from collections.abc import Callable, Sequence

from ledger import rules
from ledger.application.correcting.dealer import Dealer
from ledger.application.correcting.queues import Queues, by_queue
from ledger.domain.commands import Dice
from ledger.domain.corrections import Amend, Insert, Patch, Reinstate, Rewrite, Void
from ledger.domain.decide import decide, decide_again
from ledger.domain.scene import Scene
from ledger.domain.slot import Slot, Span, Wording
from ledger.domain.table_dice import Ask, Call, TableDice, Unthrown
from ledger.domain.world import World


def fold(slots: Sequence[Slot]) -> World:
    world = World()
    for slot in slots:
        for fact in () if slot.voided else slot.facts_from(world.campaign.clock):
            world.apply(fact)
    return world


class Retelling:
    """`before` and `after` are the story's slots, place for place."""

    def __init__(
        self,
        story: Sequence[Slot],
        place: int,
        world: World,
        patch: Patch | None,
        entry: int,
        throw_die: Callable[[], int] | None,
        ask: Ask | None = None,
    ) -> None:
        """`world` is how things stood before `place`. With no patch, only the rules can differ."""
        self.before, self.place, self.world, self.entry = list(story), place, world, entry
        self.warnings: list[str] = []
        self.stopped: str | None = None
        self.unused: list[Dice] = []
        self.pending: Call | None = None  # the die at which a rehearsal stopped
        self.reached = place  # the first place that is not decided
        self.table = TableDice(entry, (), throw_die)
        self._ask = ask
        if isinstance(patch, Insert):
            self.before.insert(place, _empty_slot(entry, patch))
        self.after = list(self.before)
        self.queues = Queues(self.before, place if isinstance(patch, Reinstate) else None)
        self.dealer = Dealer(self.after, self.queues, self.table)
        for earlier, slot in enumerate(self.before[:place]):
            for fact in () if slot.voided else slot.facts:
                self.dealer.bouts.see(fact, earlier)
        try:
            self._decide_from(self._apply(patch))
        except Unthrown as unthrown:
            self.pending = unthrown.call
        else:
            self._deal_hands()

    def _apply(self, patch: Patch | None) -> bool:
        """Gives whether the patched slot has a new command, to be run as a live one."""
        slot = self.after[self.place]
        if isinstance(patch, Void):
            self.after[self.place] = slot.but(voided=True, queued=self.queues.withdraw(self.place))
        self.queues.rewind(self.place)
        if isinstance(patch, Reinstate | Insert):
            self.after[self.place] = slot.but(voided=False)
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
        new = Wording(command=patch.command, dice=patch.dice, span=Span(), lineage=lineage)
        wording = known[-1] if known else new
        others = [other for other in slot.wordings if other is not wording]
        self.after[self.place] = slot.but(note=note, wordings=(*others, wording))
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
        slot, start, refusal = self.after[place], self.world.campaign.clock, None
        scene = Scene(self.world, slot.number, self.dealer)
        self.dealer.enter(place)
        if live:
            decide(scene, slot.wording.command, self.warnings.append)
            wording = slot.wording.but(span=Span.of(slot.number, scene.facts))
            self.after[place] = self.after[place].but(wordings=(*slot.wordings[:-1], wording))
            self.stopped, self.unused = scene.stopped, self.table.unused
            self.table.unused, self.table.ask = [], None
        else:
            refusal = decide_again(scene, slot.wording.command, slot.wording.span)
        self.dealer.watch(scene)
        self.world, facts = scene.world, tuple(scene.facts)
        if refusal != slot.refusal or facts != slot.facts_from(start):
            self.after[place] = self.after[place].but(
                facts=facts, start=start, refusal=refusal, rules=rules.VERSION
            )

    def _deal_hands(self) -> None:
        hands = self.queues.hands()
        for place, slot in enumerate(self.after):
            hand = hands.get(place, ())
            if not slot.voided and hand != by_queue(slot.queued):
                self.after[place] = slot.but(queued=hand)


def _empty_slot(entry: int, patch: Insert) -> Slot:
    """An inserted slot is one that was voided and empty until now."""
    wording = Wording(command=patch.command, dice=patch.dice, span=Span(), lineage=(entry,))
    return Slot(
        number=entry,
        wordings=(wording,),
        note=patch.note or "",
        voided=True,
        rules=rules.VERSION,
        start=0,
        facts=(),
    )
