"""A typed line as words, and a word as it must be typed."""

import re
import shlex

from ledger.errors import Invalid

LONGEST_LINE = 20_000

# A word processor curls quotation marks. In a line that also has straight ones, they are text.
_CURLED = str.maketrans("\u201c\u201d", '""')
_QUOTE = r"""["]|(?<!\w)'"""
_PIECES = r"""\\.|"(?:[^"\\]|\\.)*"|(?P<apostrophe>(?<=\w)')|'[^']*'"""


def split(line: str, in_file: bool = False) -> list[str]:
    """Words as a shell would read them, except that O'Neil needs no quotes.

    A # starts a comment at the start of a line. In a file, so does one with space on both sides.
    """
    if len(line) > LONGEST_LINE:
        raise Invalid(f"It is longer than {LONGEST_LINE:,} characters.", "Give one command a line.")
    line = (line if re.search(_QUOTE, line) else line.translate(_CURLED)).replace("\u00a0", " ")
    try:
        comment = r"^\s*#.*" + r"|(?<=\s)#(?!\S).*" * in_file
        return shlex.split(re.sub(f"{_PIECES}|(?P<comment>{comment})", _for_the_shell, line))
    except ValueError:
        raise Invalid("A quotation is not closed.", 'Close it: note "like this".') from None


def _for_the_shell(piece: re.Match[str]) -> str:
    return {"apostrophe": r"\'", "comment": ""}.get(piece.lastgroup or "", piece[0])


def quoted(word: str) -> str:
    """One word for a POSIX shell. Double quotes read better, where nothing expands in them."""
    if re.fullmatch(r"[\w@%+=:,./-]+", word):
        return word
    if re.search("[$`!]", word):
        return shlex.quote(word)
    return '"' + re.sub(r'(["\\])', r"\\\1", word) + '"'
