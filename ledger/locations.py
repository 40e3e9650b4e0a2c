"""Where a campaign or a file is: a path, or a PostgreSQL URL."""

import os
import re
from pathlib import Path

from ledger.errors import Invalid

Location = str | os.PathLike[str]
OWNER_ONLY = 0o600  # the mode of a file that holds the Storyteller's secrets


def is_url(location: Location) -> bool:
    return isinstance(location, str) and bool(re.match(r"[A-Za-z][\w+]+://", location))


def as_path(name: Location) -> Path:
    """Refuses what no system takes as the name of a file."""
    if not isinstance(name, str | os.PathLike) or "\0" in str(name):
        shown = without_password(repr(name))[:100]
        raise Invalid(f"{shown} cannot be the name of a file.", "Give a path with no NUL in it.")
    return Path(name)


def without_password(text: str) -> str:
    """For a message that quotes what was typed, which may be a URL in the wrong place."""
    return re.sub(r"(?is)(postgres[\w+]*:/+|password=)[^\s'\"]*(?:[^\n]*@\S*)?", r"\1...", text)
