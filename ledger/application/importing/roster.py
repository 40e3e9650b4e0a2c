"""A spreadsheet roster: a header with a `name` column, and then a row for each character."""

import csv
import io
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from reprlib import repr as shown
from typing import NamedTuple

from ledger.application.importing.character import ImportedCharacter, ImportedFile, label_key
from ledger.domain.text import counted, titled
from ledger.errors import Invalid
from ledger.rules.sheet import TRAITS
from ledger.rules.track import LIGHTEST_FIRST

COLUMNS = {label_key(name): name for name in ("name", *TRAITS, *LIGHTEST_FIRST)}
HEADER_WITHIN = 50  # rows that are not empty
MOST_COLUMNS = 16_384  # as many as a spreadsheet has


class RosterRow(NamedTuple):
    """`cells` is empty if the row's quotation marks could not be read."""

    line: int
    cells: list[str]

    @property
    def fields(self) -> list[str | None]:
        """What each column holds, if this row is the header."""
        return [COLUMNS.get(label_key(cell)) for cell in self.cells]

    @property
    def header_rank(self) -> tuple[bool, int, int]:
        """Lowest for the first row with two known columns, as split into the most cells."""
        return sum(map(bool, self.fields)) < 2, self.line, -len(self.cells)


def read_roster(text: str, file: ImportedFile) -> Iterator[ImportedCharacter]:
    delimiter, header = _find_header(text)
    fields = header.fields
    for name in COLUMNS.values():
        if fields.count(name) > 1:
            cause = f"The header, on line {header.line}, has {fields.count(name)} {name} columns."
            raise Invalid(cause, "Delete or rename all but one.")
    for heading, field in zip(header.cells, fields, strict=True):
        if heading and not field:
            _ignore(heading, fields, file)
    for row in _rows(text, delimiter):
        if row.line < header.line:
            file.warnings.append(f"Line {row.line} is above the header, and was skipped.")
        elif row.cells != header.cells:  # a long sheet may repeat its header
            yield _character(row, header.cells, fields, file)


def _rows(text: str, delimiter: str) -> Iterator[RosterRow]:
    """The rows that are not empty, each with the line on which it starts."""
    # Without `strict`, one unclosed quotation would silently take in the rows below it.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            yield RosterRow(line, [])
        else:
            if len(cells) > MOST_COLUMNS:
                cause = f"Line {line} has more than the limit of {MOST_COLUMNS:,} cells."
                raise Invalid(cause, "Give each character a line.")
            cells = [cell.strip() for cell in cells]
            if any(cells) and not (line == 1 and cells[0].lower().startswith("sep=")):
                yield RosterRow(line, cells)


def _find_header(text: str) -> tuple[str, RosterRow]:
    """The separator, and the header that it gives."""
    stated = re.match(r'(?i)sep=([^\w\s"])', text)
    candidates = [
        (delimiter, row)
        for delimiter in (stated[1] if stated else ",;\t")
        for row in islice(_rows(text, delimiter), HEADER_WITHIN)
        if "name" in row.fields
    ]
    if not candidates:
        raise Invalid(
            "It is neither a roster with a `name` column nor a Foundry actor.",
            "Begin a roster with a header such as: name,stamina,lethal",
        )
    return min(candidates, key=lambda candidate: candidate[1].header_rank)


def _ignore(heading: str, fields: list[str | None], file: ImportedFile) -> None:
    file.ignored[heading[:80]] = None
    word = label_key(heading[:80])
    absent = [key for key, name in COLUMNS.items() if name not in fields]
    near = get_close_matches(word, absent, 1, 0.8) or [
        key for key in absent if len(word) > 2 and (key.startswith(word) or key in word)
    ]
    if near:
        meant = COLUMNS[near[0]].replace("_", "-")
        file.warnings.append(f"If the column {shown(heading)} means {meant}, rename it to that.")


def _character(
    row: RosterRow, headings: list[str], fields: list[str | None], file: ImportedFile
) -> ImportedCharacter:
    character = ImportedCharacter(file.path, row.line)
    if not row.cells:
        character.add_error(
            "A cell is far too long, or its quotation marks do not pair up.",
            'Quote the whole cell, and double the marks inside it: """Doc"" Vale".',
        )
        return character
    sizes = f"{counted(len(row.cells), 'cell')}, and the header has {len(fields)}"
    if any(row.cells[len(fields) :]):
        character.add_error(
            f"It has {sizes}.", "Put quotation marks around a cell that holds the separator."
        )
        return character
    if any(fields[len(row.cells) :]):
        character.add_warning(f"This row has {sizes}. The rest count as empty.")
    place = fields.index("name")
    character.set_name(row.cells[place] if place < len(row.cells) else "")
    if label_key(character.name) in ("total", "totals", "sum", "average"):
        character.add_warning("This row is read as a character. If it is a total, delete it.")
    for column, (cell, heading, field) in enumerate(zip(row.cells, headings, fields, strict=False)):
        if not cell or field == "name":
            continue
        if field in LIGHTEST_FIRST:
            character.set_wounds(field, titled(field), character.read_number(titled(field), cell))
        elif field:
            character.set_trait(field, titled(field), character.read_number(titled(field), cell))
        elif not heading:
            file.ignored[f"column {column + 1}"] = None
    return character
