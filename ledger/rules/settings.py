"""The house settings, and the rules that they switch."""

from typing import Literal, get_args

from ledger.rules.model import Frozen, added
from ledger.rules.sheet import Sheet
from ledger.rules.track import LIGHTEST_FIRST, NEXT_WORSE, WORST_FIRST, Damage, Track


class Settings(Frozen):
    """The choices that the page leaves to the table. docs/rules.md explains each value.

    The defaults are those of stored format 1. A new campaign starts with USUAL.
    """

    healing_order: Literal["lightest-first", "worst-first"] = "lightest-first"
    wound_penalties: Literal["last-three", "none", "pain-boxes"] = "last-three"
    glowing_bonus: Literal[0, 1, 2, 3, 4, 5] = 0
    mishap: Literal["one-wound", "whole-type"] = "one-wound"
    first_aid: Literal["unlimited", "once-per-injury"] = "unlimited"
    roll_limit: Literal["none", "pool"] = "none"
    activity: Literal["grace", "hardest", "current"] = added("hardest")
    player_dice: Literal["off", "on"] = added("off")
    knockouts: Literal["on", "off"] = added("off")

    def named(self) -> dict[str, str | int]:
        return {field.replace("_", "-"): value for field, value in self}

    def changed(self, setting: str, value: str | int) -> "Settings":
        return self.model_validate({**dict(self), setting.replace("-", "_"): value})

    def healing_type(self, track: Track) -> Damage | None:
        return track.first(WORST_FIRST if self.healing_order == "worst-first" else LIGHTEST_FIRST)

    def wound_penalty(self, track: Track, sheet: Sheet) -> int:
        """The dice that every action loses, as 0 or a negative number."""
        return min(0, self.track_penalty(track) + sheet.iron_stamina)

    def track_penalty(self, track: Track) -> int:
        """The wound penalty before Iron Stamina."""
        if self.wound_penalties == "none" or not track.marked:
            return 0
        if self.wound_penalties == "pain-boxes":
            # Wounds sit worst-first, so the second box decides the extra point.
            return -(track.marked // 2) - (track.lethal + track.aggravated >= 2)
        return min(0, track.boxes - track.marked - 3)

    def mishap_on(self, track: Track) -> tuple[int, Damage, Damage] | None:
        """The points that a medical mishap upgrades, from what and to what."""
        lightest = track.first(LIGHTEST_FIRST)
        if lightest is None or lightest not in NEXT_WORSE:
            return None
        amount = track.of(lightest) if self.mishap == "whole-type" else 1
        return amount, lightest, NEXT_WORSE[lightest]


USUAL = Settings.model_construct(activity="grace", knockouts="on")
CHOICES: dict[str, tuple[str | int, ...]] = {
    name.replace("_", "-"): get_args(field.annotation)
    for name, field in Settings.model_fields.items()
}
