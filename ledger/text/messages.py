"""Cuts text into messages for a group chat."""

import re
from collections.abc import Iterable

LONGEST_MESSAGE = 2000
_FENCE = "```"
_LONGEST_LINE = 900  # so that it fits even if every character comes to count as two


def as_code(text: str) -> list[str]:
    """Each message is a code block, so that columns line up and nothing acts as Markdown."""
    lines = [
        # A zero-width space after these keeps them from ending the block, or mentioning anyone.
        re.sub(r"[`@<]", "\\g<0>\u200b", line[start : start + _LONGEST_LINE])
        for line in text.rstrip().splitlines()
        for start in range(0, len(line) or 1, _LONGEST_LINE)
    ]
    pieces = packed([lines] if lines else [], LONGEST_MESSAGE - 2 * len(f"{_FENCE}\n"))
    return [f"{_FENCE}\n{piece}\n{_FENCE}" for piece in pieces]


def packed(blocks: Iterable[list[str]], longest: int = LONGEST_MESSAGE) -> list[str]:
    """A block of lines stays in one message if it fits in one. Else it is cut between lines."""
    messages: list[str] = []
    for block in blocks:
        whole = "\n".join(block)
        for index, text in enumerate([whole] if _length(whole) <= longest else block):
            separator = "\n" if index else "\n\n"
            if messages and _length(joined := messages[-1] + separator + text) <= longest:
                messages[-1] = joined
            else:
                messages.append(text)
    return messages


def _length(text: str) -> int:
    """Some chats count a character outside the basic plane, such as an emoji, as two."""
    return len(text.encode("utf-16-le", "replace")) // 2
