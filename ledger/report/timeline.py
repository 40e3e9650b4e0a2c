"""Lays out some steps of a history: stacked wounds, and lanes of bands and marks below them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple, TypeVar

from ledger.domain.text import titled
from ledger.report.axis import Axis
from ledger.report.data import CaseRoll, ReportEntry, Vitals
from ledger.rules.tables import DYING, GLOWING_HEALTH, HEALTH_CRISIS, POISONED, TREATMENTS
from ledger.rules.track import WORST_FIRST, Track
from projections.narration import treatment_title

T = TypeVar("T", bound=Hashable)

CLOSEST_MARKS = 0.8  # percent of the axis. A mark that would hide another is left to the history.
TONES = {DYING: "grave", HEALTH_CRISIS: "grave", POISONED: "poison", GLOWING_HEALTH: "good"}


class Block(NamedTuple):
    """A rectangle, in percentages from the top left."""

    type: str
    x: float
    y: float
    width: float
    height: float


class Band(NamedTuple):
    x: float
    width: float
    tone: str
    label: str


class Marker(NamedTuple):
    x: float
    step: ReportEntry
    roll: CaseRoll | None  # None for a correction


@dataclass
class Lane:
    bands: list[Band] = field(default_factory=list)
    marks: list[Marker] = field(default_factory=list)


def stacked(track: Track, boxes: int, x: float, width: float) -> Iterator[Block]:
    """Worst at the bottom, on a scale of so many boxes."""
    below = 0
    for type in WORST_FIRST:
        if points := track.of(type):
            below += points
            top, height = 100 - 100 * below / boxes, 100 * points / boxes
            yield Block(type, x, round(top, 2), width, round(height, 2))


class Timeline:
    def __init__(self, name: str, steps: Sequence[ReportEntry], end: int) -> None:
        self.name, self.steps = name, steps
        self.beats = [(step, beat) for step in steps for beat in step.beats]
        self.axis = Axis([*(beat.clock for _, beat in self.beats), end])
        self.boxes = max(beat.vitals.track.boxes for _, beat in self.beats)
        # By entry, where its last beat is.
        self.places = {s.entry: x for (s, _), x in zip(self.beats, self.axis.places, strict=False)}

    def blocks(self) -> Iterator[Block]:
        for track, x, width in self._runs(lambda vitals: vitals.track):
            yield from stacked(track, self.boxes, x, width)
            if lacking := self.boxes - track.boxes:
                yield Block("beyond", x, 0, width, round(100 * lacking / self.boxes, 2))

    def lanes(self) -> dict[str, Lane]:
        """By label, and only those with something in them."""
        lanes: dict[str, Lane] = defaultdict(Lane)
        for label, tone, read in self._bands():
            for words, x, width in self._runs(read):
                if words:
                    lanes[label].bands.append(Band(x, width, tone, words))
        for label, mark in sorted(self._marks(), key=lambda pair: pair[0] == "Corrections"):
            marks = lanes[label].marks
            if not marks or mark.x - marks[-1].x >= CLOSEST_MARKS:
                marks.append(mark)
        return lanes

    def _bands(self) -> Iterator[tuple[str, str, Callable[[Vitals], str | None]]]:
        def having(condition: str) -> Callable[[Vitals], str | None]:
            return lambda vitals: titled(condition) * (condition in dict(vitals.conditions))

        for condition in dict.fromkeys(c for _, b in self.beats for c, _ in b.vitals.conditions):
            yield titled(condition), TONES.get(condition, "plain"), having(condition)
        yield "Dead", "dead", lambda vitals: "Dead" * vitals.dead
        yield "Treatment", "aid", lambda vitals: ", ".join(map(treatment_title, vitals.treatments))
        yield "Bed rest", "plain", lambda vitals: "Bed rest" * (vitals.activity == "bed-rest")
        yield "Care", "aid", lambda vitals: vitals.carer

    def _marks(self) -> Iterator[tuple[str, Marker]]:
        for (step, beat), x in zip(self.beats, self.axis.places, strict=False):
            for roll in beat.rolls:
                yield self._lane_of(roll), Marker(x, step, roll)
            if beat is step.beats[0] and (step.corrections or step.voided_rolls):
                yield "Corrections", Marker(x, step, None)

    def _lane_of(self, roll: CaseRoll) -> str:
        purpose = roll.record.purpose
        if purpose in ("free", "resistance"):
            return "Other rolls"
        if roll.record.patient != self.name:
            return "As medic"
        return "Treatment" if purpose in TREATMENTS else titled(purpose)

    def _runs(self, read: Callable[[Vitals], T]) -> Iterator[tuple[T, float, float]]:
        """Each stretch over which a reading stays the same, with its place and width."""
        first = 0
        for value, run in groupby(read(beat.vitals) for _, beat in self.beats):
            last = first + len(list(run))
            yield value, self.axis.places[first], self.axis.width(first, last)
            first = last
