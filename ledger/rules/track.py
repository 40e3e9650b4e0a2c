"""The Health track."""

from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field

Damage = Literal["bashing", "lethal", "aggravated"]
LIGHTEST_FIRST: tuple[Damage, ...] = get_args(Damage)
WORST_FIRST = LIGHTEST_FIRST[::-1]
NEXT_WORSE: dict[Damage, Damage] = {"bashing": "lethal", "lethal": "aggravated"}

# Far above any input limit. It only keeps a forged file from exhausting memory.
Boxes = Annotated[int, Field(ge=0, le=1000)]


class Track(NamedTuple):
    """The number of Health boxes, and the points of each type of damage in them."""

    boxes: Boxes
    bashing: Boxes = 0
    lethal: Boxes = 0
    aggravated: Boxes = 0

    @property
    def marked(self) -> int:
        return self.bashing + self.lethal + self.aggravated

    @property
    def full(self) -> bool:
        return self.marked >= self.boxes

    @property
    def mortal(self) -> bool:
        """Whether new damage that leaves the track like this starts Dying."""
        return self.full and not self.bashing

    @property
    def fatal(self) -> bool:
        return self.aggravated >= self.boxes

    def of(self, type: Damage) -> int:
        points: int = getattr(self, type)
        return points

    def first(self, order: tuple[Damage, ...]) -> Damage | None:
        """The first of these types that is on the track."""
        for type in order:
            if self.of(type):
                return type
        return None

    def plus(self, amount: int, type: Damage) -> "Track":
        return self._replace(**{type: self.of(type) + amount})

    def convert(self, amount: int, was: Damage, now: Damage) -> "Track":
        return self.plus(-amount, was).plus(amount, now)

    def land(self, amount: int, type: Damage) -> "Track":
        """New damage fills the empty boxes, and then upgrades wounds one point at a time."""
        fits = min(amount, self.boxes - self.marked)
        track = self.plus(fits, type)
        for _ in range(amount - fits):
            if track.bashing:
                track = track.convert(1, "bashing", type if type == "aggravated" else "lethal")
            elif track.lethal:
                track = track.convert(1, "lethal", "aggravated")
        return track

    def resize(self, boxes: int) -> tuple["Track", "Track"]:
        """The track with this many boxes, and the lightest wounds, which no longer fit."""
        kept, excess = self._replace(boxes=boxes), Track(self.boxes)
        for type in LIGHTEST_FIRST:
            amount = min(kept.of(type), max(0, kept.marked - boxes))
            kept, excess = kept.plus(-amount, type), excess.plus(amount, type)
        return kept, excess

    def bleed(self) -> "Track":
        return self.convert(1, "lethal", "aggravated") if self.lethal else self.land(1, "lethal")

    def bleedings_to_death(self) -> int:
        # A box with no lethal in it takes one bleeding to wound and another to aggravate.
        return self.lethal + 2 * (self.boxes - self.lethal - self.aggravated)

    def describe(self) -> str:
        """Such as "1 aggravated, 2 lethal", or "unhurt"."""
        wounds = (f"{self.of(type)} {type}" for type in WORST_FIRST if self.of(type))
        return ", ".join(wounds) or "unhurt"

    def draw(self) -> str:
        empty = self.boxes - self.marked
        return "[*]" * self.aggravated + "[X]" * self.lethal + "[/]" * self.bashing + "[ ]" * empty
