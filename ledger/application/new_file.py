"""Writes a text file that appears whole, or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ledger.errors import Refused, Unavailable


@contextmanager
def new_file(path: Path, encoding: str = "utf-8", overwrite: bool = False) -> Iterator[TextIO]:
    if not overwrite and os.path.lexists(path):
        raise Refused(f"{path} exists already.", "Choose another name, or delete it first.")
    partial = path.parent / f".woundbook-{secrets.token_hex(8)}.partial"
    try:
        file = partial.open("x", encoding=encoding, newline="")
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
