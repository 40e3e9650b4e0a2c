"""Reads the text files that users bring, and writes new ones whole or not at all."""

import functools
import io
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO, TextIO

from ledger.errors import Invalid, Refused, Unavailable
from ledger.locations import OWNER_ONLY

MOST_BYTES = 20_000_000
MOST_LINES = 100_000


def read_text(source: str | BinaryIO, label: str, encoding: str | None = None) -> str:
    """UTF-8 unless `encoding` names another. Every line ending becomes a line feed."""
    try:
        with Path(source).open("rb") if isinstance(source, str) else nullcontext(source) as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Refused(f"{label} cannot be read: {error.strerror}.", "Check the name.") from None
    if len(data) > MOST_BYTES:
        raise Invalid(f"{label} is larger than the limit of 20 MB.", "Split it up.")
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding or "utf-8").read().removeprefix("\ufeff")
    except UnicodeError:
        raise _not_text(label, encoding) from None
    except (LookupError, ValueError):
        cause = f"There is no text encoding named {str(encoding)[:40]!r}."
        raise Invalid(cause, "Give a name such as cp1252, mac-roman or utf-16.") from None
    if "\0" in text:  # UTF-16 can pass for another encoding, with a NUL beside every letter
        raise _not_text(label, encoding)
    if text.rstrip("\n").count("\n") >= MOST_LINES:
        raise Invalid(f"{label} has more than the limit of 100,000 lines.", "Split it up.")
    return text


def _not_text(label: str, encoding: str | None) -> Refused:
    return Refused(
        f"{label} is not {encoding or 'UTF-8'} text.",
        'Save it again as UTF-8 (in a spreadsheet: Save As, "CSV UTF-8"), or name its encoding.',
        "not-utf-8",
    )


@contextmanager
def new_file(
    path: Path, encoding: str = "utf-8", overwrite: bool = False, private: bool = False
) -> Iterator[TextIO]:
    """Only its owner can read a `private` file."""
    if not overwrite and os.path.lexists(path):
        raise Refused(f"{path} exists already.", "Choose another name, or delete it first.")
    partial = path.parent / f".woundbook-{secrets.token_hex(8)}.partial"
    try:
        opener = functools.partial(os.open, mode=OWNER_ONLY if private else 0o666)
        file = open(partial, "x", encoding=encoding, newline="", opener=opener)  # noqa: SIM115
        try:
            with file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise Unavailable(f"Cannot write {path}: {error.strerror}.", "Try another place.") from None
