"""What users may write, and when two of their words are the same word."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field

# Control characters, line breaks, marks that reverse the text after them, and stray surrogates.
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def _plain(text: str) -> str:
    if CONTROL.search(text):
        raise ValueError("must be one line, with no control characters")
    return text


def _visible(text: str) -> str:
    if all(unicodedata.category(letter)[0] in "CZ" for letter in text):
        raise ValueError("must not be blank")
    return " ".join(unicodedata.normalize("NFC", text).split())


def casefolded(name: str) -> str:
    """The same for every letter case and Unicode composition of a name."""
    return " ".join(unicodedata.normalize("NFC", name.casefold()).split())


def hyphenated(words: str) -> str:
    """Glowing Health, glowing_health and GLOWING-HEALTH are all glowing-health."""
    return re.sub(r"[\s_-]+", "-", casefolded(words)).strip("-")


def titled(condition_or_trait: str) -> str:
    return " ".join(word.capitalize() for word in re.split("[-_]", condition_or_trait))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


Name = Annotated[str, Field(max_length=80), AfterValidator(_plain), AfterValidator(_visible)]
ConditionName = Annotated[Name, AfterValidator(hyphenated), AfterValidator(_visible)]
Text = Annotated[str, Field(max_length=2000), AfterValidator(_plain)]
Remark = Annotated[Text, AfterValidator(_visible)]
