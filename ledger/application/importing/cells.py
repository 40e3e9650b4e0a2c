"""Numbers and labels as people write them in their own files."""

import re
import unicodedata
from functools import cache

from ledger.rules.sheet import Sheet

_NUMBER = re.compile(r"([+-]?[0-9]{1,9})(?:[.,]00?)?")  # a spreadsheet may write 3 as 3.0 or 3,00
_DOTS = re.compile(r"([•●⬤⚫]*)[○◦◯⚪]*")


def whole_number(value: object) -> int | None:
    """3, "3", "3.0" and "●●●○○" are all 3. Anything that needs a guess is None."""
    text = str(value).strip() if isinstance(value, str | int | float) else ""
    if number := _NUMBER.fullmatch(text):
        return int(number[1])
    dots = _DOTS.fullmatch("".join(text.split()))
    return len(dots[1]) if dots and text else None


def letters(label: str) -> str:
    """The same for Extra Health, extra_health, ExtraHealth and --extra-health."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", label).casefold())


@cache
def allowed(trait: str) -> tuple[range | list[int], str]:
    """The values that a sheet allows for a trait, and the same in words."""
    rule = Sheet.model_json_schema()["properties"][trait]
    if choices := rule.get("enum"):
        return choices, f"{', '.join(map(str, choices[:-1]))} or {choices[-1]}"
    return range(rule["minimum"], rule["maximum"] + 1), f"{rule['minimum']} to {rule['maximum']}"
