"""The next step after a common slip, for which click's own guess would mislead."""

import re

# Each pattern is matched against "COMMAND: click's message".
_HINTS = {
    r"No such option.*\s'?(-f|--file)\b": "It goes first: woundbook -f FILE COMMAND.",
    r"^insert: .*--after": "Give --before, with the entry that it precedes.",
    r"^(amend|insert): No such option": "Put -- before the command, and its options after that.",
    r"^(add|edit): .*--health": "Health is Stamina + Size (5), with any --extra-health on top.",
    r"^(undo|redo|amend): .*'\d+\.\d+' is not": "That is a roll. Name its entry: 7 for roll 7.2.",
    r"'\d+s' is not a valid integer": "Give the number alone.",
    r"unexpected extra argument": "Join faces with commas (8,3,9), and put text in quotes.",
}


def hint_for(command: str, message: str) -> str | None:
    said = f"{command}: {message}"
    return next((hint for slip, hint in _HINTS.items() if re.search(slip, said)), None)
