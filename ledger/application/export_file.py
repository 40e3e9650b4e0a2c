"""The JSON Lines export, written and read. docs/format.md describes it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from pydantic import BaseModel, StrictInt, ValidationError

from ledger.application.repository import CampaignRepository, check_format
from ledger.application.text_files import new_file
from ledger.domain.campaign import FORMAT
from ledger.errors import Damaged, Refused, Unavailable
from ledger.rules.model import Frozen
from ledger.store.hash_chain import EventRow
from ledger.store.store import Progress

LONGEST_LINE = 64 * 2**20


class _Header(BaseModel):
    woundbook: StrictInt  # the format
    receipt: str = ""


class _Line(Frozen):
    aggregate: str
    version: StrictInt
    topic: str
    payload: str


def write_export(repository: CampaignRepository, path: Path) -> str:
    head = repository.head()
    with new_file(path) as file:
        file.write(json.dumps({"woundbook": FORMAT, "receipt": head.receipt}) + "\n")
        for aggregate, version, topic, payload in repository.store.rows(0, head.entry):
            try:
                text = payload.decode()
            except UnicodeDecodeError:
                raise Damaged(f"Event {version} of {aggregate} is not text.") from None
            line = {"aggregate": aggregate, "version": version, "topic": topic, "payload": text}
            file.write(json.dumps(line) + "\n")
    return head.receipt


class ExportFile:
    def __init__(self, path: Path, progress: Progress) -> None:
        self.path, self.progress = path, progress
        self.unreadable: list[int] = []  # the lines that `rows` had to leave out
        try:
            header = _Header.model_validate_json(next(self._lines(), (0, ""))[1])
        except ValidationError:
            raise Refused(
                f"{path} is no Woundbook export in UTF-8.",
                "`woundbook export -o FILE.jsonl` writes one. A CSV cannot be read back, "
                "and a backup is opened as it is, with -f.",
            ) from None
        check_format(header.woundbook, str(path))
        self.receipt = header.receipt

    @staticmethod
    def is_database(path: Path) -> bool:
        with _opened(path) as file:
            return file.read(6) == "SQLite"

    def _lines(self) -> Iterator[tuple[int, str]]:
        with _opened(self.path) as file:
            size = self.path.stat().st_size
            for number, line in enumerate(iter(lambda: file.readline(LONGEST_LINE), ""), 1):
                if line := line.strip():
                    yield number, line
                if number % 1000 == 0:
                    self.progress(file.buffer.tell(), size)

    def rows(self) -> Iterator[EventRow]:
        self.unreadable, lines = [], self._lines()
        next(lines, None)
        for number, text in lines:
            try:
                line = _Line.model_validate_json(text)
            except ValidationError:
                self.unreadable.append(number)
            else:
                yield line.aggregate, line.version, line.topic, line.payload.encode()


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    try:
        if path.exists() and not path.is_file():  # an export is read more than once
            raise Unavailable(f"{path} is a folder or a pipe.", "Name a file.")
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            yield file
    except OSError as error:
        raise Unavailable(f"Cannot read {path}: {error.strerror}.", "Check the name.") from None
