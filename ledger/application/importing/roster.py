"""A roster: a CSV or Markdown table with a Name column, and a row for each character."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from functools import partial
from itertools import islice
from reprlib import repr as shown
from typing import NamedTuple, TypeVar, get_args

from pydantic import ValidationError

from ledger.application.importing.character import (
    ImportedCharacter,
    ImportedFile,
    condition_key,
    label_key,
    whole_number,
)
from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.character import Role
from ledger.domain.procedures.sheet import Add
from ledger.domain.text import counted, titled
from ledger.errors import Invalid
from ledger.rules.creatures import CREATURES
from ledger.rules.sheet import TRAITS
from ledger.rules.track import LIGHTEST_FIRST, Damage

T = TypeVar("T")

HEADER_WITHIN = 50  # rows that are not empty
MOST_COLUMNS = 16_384  # as many as a spreadsheet has
MOST_CONDITIONS = 50  # in one cell

_ROLES: dict[str, Role] = {role: role for role in get_args(Role)}
_ROLES |= {"player": "pc", "playercharacter": "pc", "nonplayercharacter": "npc"}
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1", "x", "✓", "✔", "☑"), True)
_YES_OR_NO |= dict.fromkeys(("no", "n", "false", "0", "☐"), False)
_TOTALS = {"total", "totals", "subtotal", "grandtotal", "sum", "average"}
_EMPTY = {"", "-", "\u2013", "\u2014", "n/a", "none"}
_FENCE = re.compile(r"(?:`{3,}|~{3,})\s*\w*")
_MARKDOWN_RULE = re.compile(r"^(?=.*\|)(?=.*-)[-|: \t]+$", re.MULTILINE)


def _trait(trait: str, character: ImportedCharacter, cell: str) -> None:
    character.set_trait(trait, titled(trait), character.read_number(titled(trait), cell))


def _wounds(type: Damage, character: ImportedCharacter, cell: str) -> None:
    character.set_wounds(type, titled(type), character.read_number(titled(type), cell))


def _health(character: ImportedCharacter, cell: str) -> None:
    character.set_health("Health", character.read_number("Health", cell))


def _willpower(character: ImportedCharacter, cell: str) -> None:
    left = re.sub(r"(?<=[0-9]) *(?:/|of) *[0-9]+$", "", cell)  # 2/5, or 2 of 5
    character.set_willpower("Willpower", character.read_number("Willpower", left))


def _conditions(character: ImportedCharacter, cell: str) -> None:
    names = [name.strip() for name in re.findall(r"(?:\([^()]*\)|[^,;\n])+", cell) if name.strip()]
    keys = [key for name in names if (key := condition_key(name)) and re.search(r"[^\W\d]", key)]
    if not len(keys) == len(names) <= MOST_CONDITIONS or cell.lower() in _YES_OR_NO:
        character.add_error(f"{shown(cell)} is not a list of Conditions.")
        return
    for name, key in zip(names, keys, strict=True):
        character.add_condition(name, key)


def _choice(character: ImportedCharacter, cell: str, choices: dict[str, T], words: str) -> T | None:
    if (choice := choices.get(label_key(cell) or cell)) is None:
        character.add_error(f"{shown(cell)} is not {words}.")
    return choice


def _role(character: ImportedCharacter, cell: str) -> None:
    character.role = _choice(character, cell, _ROLES, "pc, npc or retired") or character.role


def _npc(character: ImportedCharacter, cell: str) -> None:
    npc = _choice(character, cell, _YES_OR_NO | {"npc": True, "pc": False}, "yes or no")
    if npc is not None:
        character.role = "npc" if npc else "pc"


def _healing(character: ImportedCharacter, cell: str) -> None:
    modes = {mode: mode for mode in CREATURES}
    character.healing = _choice(character, cell, modes, "natural or manual") or "natural"


def _count(character: ImportedCharacter, cell: str) -> None:
    try:
        character.count = Add(name=character.name or "?", count=whole_number(cell) or 0).count or 1
    except ValidationError:
        character.add_error(f"{shown(cell)} is not from 1 to 100, or the name is too long for it.")


# How each field's cell is read, in the order of reading: Health and Willpower need the traits.
READERS: dict[str, Callable[[ImportedCharacter, str], None]] = {
    **{trait: partial(_trait, trait) for trait in TRAITS},
    **{type: partial(_wounds, type) for type in LIGHTEST_FIRST},
    "health": _health,
    "willpower": _willpower,
    "conditions": _conditions,
    "tilts": _conditions,
    "npc": _npc,
    "role": _role,
    "healing": _healing,
    "count": _count,
}
FULL_HEADINGS = {label_key(field): field for field in ("name", *READERS)}
HEADINGS = FULL_HEADINGS | {trait.short: trait.name for trait in TRAITS.values() if trait.short}
HEADINGS |= {"stam": "stamina", "wit": "wits", "comp": "composure", "hlth": "health"}
HEADINGS |= {"wp": "willpower", "bash": "bashing", "agg": "aggravated", "condition": "conditions"}
# A bad cell under these headings is an error. Under any other it is ignored with a warning, since
# a roster may use that heading for something else. Adding to this list would refuse old rosters.
STRICT_HEADINGS = {"name", "stamina", "dexterity", "wits", "intelligence", "resolve", "composure"}
STRICT_HEADINGS |= {"medicine", "size", "extrahealth", "quickhealer", *LIGHTEST_FIRST}


class Row(NamedTuple):
    """`cells` is empty if the row's quotation marks could not be read."""

    line: int
    cells: list[str]

    @property
    def fields(self) -> list[str | None]:
        """What each column holds, if this row is the header."""
        return [HEADINGS.get(label_key(cell)) for cell in self.cells]

    @property
    def has_headings(self) -> bool:
        """Whether it holds Name and another known heading."""
        return "name" in self.fields and len(set(self.fields) - {None}) > 1

    def cell(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""


class Column(NamedTuple):
    position: int
    heading: str
    field: str

    @property
    def strict(self) -> bool:
        return label_key(self.heading) in STRICT_HEADINGS

    def cell(self, row: Row) -> str:
        return "" if (cell := row.cell(self.position)).lower() in _EMPTY else cell


def read_roster(text: str, file: ImportedFile) -> Iterator[ImportedCharacter]:
    """Raises Invalid at once if the file as a whole cannot be read."""
    delimiter, header = _find_header(text)
    rows = list(islice(_body(text, delimiter, header, file), MOST_CHARACTERS + 1))
    if not rows:
        raise Invalid("It has a header, and no characters.", "Give each a row below it.")
    _check_upright(header, rows)
    columns = [column for column in _columns(header, file) if _is_usable(column, rows, file)]
    _list_ignored(header, rows, columns, file)
    if not columns:
        file.warnings.append("Only the Name column was understood, so every trait has its default.")
    return (_with_alternatives(row, header, columns, file) for row in rows)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """The rows that are not empty, each with the line on which it starts."""
    markdown = delimiter == "|" and _MARKDOWN_RULE.search(text)
    for row in _markdown_rows(text) if markdown else _csv_rows(text, delimiter):
        if len(row.cells) > MOST_COLUMNS:
            cause = f"Line {row.line} has more than the limit of {MOST_COLUMNS:,} cells."
            raise Invalid(cause, "Give each character a line.")
        filled = "".join(row.cells)
        separator_line = row.line == 1 and filled.lower().startswith("sep=")
        if not row.cells or (filled and not separator_line and not _FENCE.fullmatch(filled)):
            yield row


def _csv_rows(text: str, delimiter: str) -> Iterator[Row]:
    # Without `strict`, one unclosed quotation would silently take in the rows below it.
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield Row(line, [cell.strip() for cell in next(reader)] or [""])
        except StopIteration:
            return
        except csv.Error:
            yield Row(line, [])


def _markdown_rows(text: str) -> Iterator[Row]:
    """Only the lines of the table, without their bold or italic marks."""
    above, above_has_bar = list[str](), False
    for number, line in enumerate(text.split("\n"), 1):
        if "|" not in line:
            continue
        cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
        plain = (re.sub(r"^([*_]{1,3})(\w.*)\1$", r"\2", cell.strip()) for cell in cells)
        cells = [re.sub(r"\\([|*_])", r"\1", cell) for cell in plain]
        cells = cells if cells[-1] else cells[:-1] or [""]
        if not _MARKDOWN_RULE.fullmatch(line):
            above, above_has_bar = cells, line.lstrip().startswith("|")
            yield Row(number, cells)
        elif len(above) > len(cells) > 1 and not above_has_bar:  # the rows would not line up
            cause = f"The header has {len(above)} cells, and line {number} has {len(cells)}."
            raise Invalid(cause, "Remove any text outside the table's bars.")


def _find_header(text: str) -> tuple[str, Row]:
    """The separator and the header: the first row with headings, split into the most cells."""
    stated = re.match(r'(?i)sep=([^\w\s"])', text)
    tables = {
        delimiter: list(islice(_rows(text, delimiter), HEADER_WITHIN))
        for delimiter in (stated[1] if stated else "|,;\t")
    }
    named = [(mark, row) for mark, rows in tables.items() for row in rows if "name" in row.fields]
    if named:
        return min(
            named,
            key=lambda it: (not it[1].has_headings, it[1].line, -len(it[1].cells), it[0] != ","),
        )
    for rows in filter(None, tables.values()):
        _check_upright(rows[0], rows[1:])
    raise Invalid(
        "It is neither a roster with a `name` column nor a Foundry actor.",
        "Begin a roster with a header such as: name,stamina,lethal",
    )


def _body(text: str, delimiter: str, header: Row, file: ImportedFile) -> Iterator[Row]:
    """The rows that are characters."""
    name_at = header.fields.index("name")
    for row in _rows(text, delimiter):
        label = row.cell(name_at) or next(filter(None, row.cells), "")
        if row.line < header.line:
            file.warnings.append(f"Line {row.line} is above the header, and was skipped.")
        elif label_key(label) in _TOTALS:
            file.warnings.append(
                f"Line {row.line}, {shown(label)}, was skipped as a row of totals."
            )
        elif row.cells == header.cells:  # a long sheet may repeat its header
            continue
        elif row.has_headings:
            cause = f"Line {row.line} is a second header, which differs from the first."
            raise Invalid(cause, "Put each table in a file of its own.")
        else:
            yield row


def _check_upright(header: Row, rows: Sequence[Row]) -> None:
    """Refuses a sheet that has more headings down its side than along its top."""

    def weight(labels: Sequence[str]) -> int:
        keys = {label_key(label) for label in labels} - {"name"}
        return len(keys & HEADINGS.keys()) + len(keys & FULL_HEADINGS.keys())  # Dex may be a name

    side = header.fields.index("name") if "name" in header.fields else 0
    rated = [row for row in rows if whole_number(row.cell(side + 1)) is not None]
    if weight([row.cell(side) for row in rated]) > max(1, weight(header.cells)):
        raise Invalid(
            "The characters are in columns, and the traits in rows.",
            "Give each character a row (in a spreadsheet: copy, then Paste Special, Transpose).",
        )


def _columns(header: Row, file: ImportedFile) -> list[Column]:
    """The column to read for each field, in the order of reading."""
    found: dict[str, list[Column]] = {field: [] for field in ("name", *READERS)}
    for position, (heading, field) in enumerate(zip(header.cells, header.fields, strict=True)):
        if field:
            found[field].append(Column(position, heading, field))
    for field, columns in found.items():
        columns.sort(key=lambda column: label_key(column.heading) not in FULL_HEADINGS)
        if (strict := sum(column.strict for column in columns)) > 1:
            cause = f"The header, on line {header.line}, has {strict} {field} columns."
            raise Invalid(cause, "Delete or rename all but one.")
        for extra in columns[1:]:
            place = f"Column {extra.position + 1}, {shown(extra.heading)},"
            file.warnings.append(f"{place} was ignored: another column gives {titled(field)}.")
    return [columns[0] for field, columns in found.items() if columns and field != "name"]


def _is_usable(column: Column, rows: Sequence[Row], file: ImportedFile) -> bool:
    """A column in which no cell makes sense gets one warning, and not one for each row."""
    if column.strict:
        return True
    scratch, cells = ImportedCharacter(file.path), list(filter(None, map(column.cell, rows)))
    for cell in cells:
        READERS[column.field](scratch, cell)
    if cells and len(scratch.errors) == len(cells):
        file.warnings.append(f"The {column.heading} column was ignored: {scratch.errors[0].cause}")
        return False
    return True


def _list_ignored(
    header: Row, rows: Sequence[Row], columns: Sequence[Column], file: ImportedFile
) -> None:
    fields = header.fields
    used = {fields.index("name"), *(column.position for column in columns)}
    absent = [key for key, field in FULL_HEADINGS.items() if field not in fields]
    for position, heading in enumerate(header.cells):
        if position in used or not (heading or any(row.cell(position) for row in rows)):
            continue
        file.ignored[heading[:80] or f"column {position + 1}"] = None
        word = label_key(heading[:80])
        near = get_close_matches(word, absent, 1, 0.8) or [
            key for key in absent if len(word) > 2 and (key.startswith(word) or key in word)
        ]
        if near and not fields[position]:
            meant = FULL_HEADINGS[near[0]].replace("_", "-")
            file.warnings.append(
                f"If the column {shown(heading)} means {meant}, rename it to that."
            )


def _with_alternatives(
    row: Row, header: Row, columns: Sequence[Column], file: ImportedFile
) -> ImportedCharacter:
    """The alternatives leave out one of the columns that are not strict, and then all of them."""
    character = _character(row, header, columns, file)
    optional = [column for column in reversed(columns) if not column.strict and column.cell(row)]
    character.alternatives = (
        (
            _character(row, header, [column for column in columns if column not in left_out], file),
            ", ".join(column.heading for column in left_out),
        )
        for left_out in (*([column] for column in optional), optional)
    )
    return character


def _character(
    row: Row, header: Row, columns: Sequence[Column], file: ImportedFile
) -> ImportedCharacter:
    character = ImportedCharacter(file.path, row.line)
    if not row.cells:
        character.add_error(
            "A cell is far too long, or its quotation marks do not pair up.",
            'Quote the whole cell, and double the marks inside it: """Doc"" Vale".',
        )
        return character
    sizes = f"{counted(len(row.cells), 'cell')}, and the header has {len(header.cells)}"
    if any(row.cells[len(header.cells) :]):
        hint = "Put quotation marks around a cell that holds the separator."
        character.add_error(f"It has {sizes}.", hint)
        return character
    if any(column.position >= len(row.cells) for column in columns):
        character.add_warning(f"This row has {sizes}. The rest count as empty.")
    character.set_name(row.cell(header.fields.index("name")))
    for column in columns:
        errors = len(character.errors)
        if cell := column.cell(row):
            READERS[column.field](character, cell)
        if not column.strict and len(character.errors) > errors:
            character.add_warning(f"{column.heading} was ignored: {character.errors.pop().cause}")
    return character
