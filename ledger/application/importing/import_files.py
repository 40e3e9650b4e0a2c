"""Reads every file, finds every fault, and records all the characters or none."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ledger.application.importing.foundry import read_actor
from ledger.application.importing.imported_character import ImportedCharacter, ImportedFile
from ledger.application.importing.roster import read_roster
from ledger.application.orders import Order
from ledger.application.results import Outcome
from ledger.application.text_files import read_text
from ledger.application.woundbook import Woundbook
from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.text import casefolded, counted
from ledger.errors import Invalid, Refused, WoundbookError
from projections.command_text import quoted


@dataclass
class ImportResult:
    """What was understood, and what came of recording it."""

    sources: list[ImportedFile]
    newcomers: list[ImportedCharacter]
    outcome: Outcome


def import_files(
    book: Woundbook, files: Sequence[str], *, note: str | None = None, dry_run: bool = False
) -> ImportResult:
    sources, newcomers = [ImportedFile(file) for file in files], list[ImportedCharacter]()
    room = MOST_CHARACTERS - len(book.status().characters)
    for imported in (imported for source in sources for imported in _read(source)):
        room -= bool(imported.name or imported.line)  # an unreadable file takes none
        newcomers.append(imported)
        if room < 0:
            cause = f"A campaign holds {MOST_CHARACTERS} characters at most, and this is one more."
            imported.faults.append(Refused(cause, "Start another for the rest."))
            break
    _check_together(newcomers)
    _ask_the_rules(book, [imported for imported in newcomers if not imported.faults])
    if faults := [(imported.where, fault) for imported in newcomers for fault in imported.faults]:
        raise _listed(faults)
    for imported in newcomers:
        imported.warnings += _dangers(imported)
    outcome = book.record_all(_orders(newcomers, note), dry_run=dry_run)
    return ImportResult(sources, newcomers, outcome)


def _orders(newcomers: list[ImportedCharacter], note: str | None = None) -> list[Order]:
    return [Order(command=it, note=note) for imported in newcomers for it in imported.commands()]


def _read(source: ImportedFile) -> Iterator[ImportedCharacter]:
    """A file that cannot be read gives one nameless newcomer, to carry its fault."""
    try:
        text = read_text(source.file, "The file")
        is_json = source.file.lower().endswith(".json") or re.match(r'[\s\[]*\{\s*"', text)
        found = (read_actor if is_json else read_roster)(text, source)
        if (first := next(found, None)) is None:
            raise Invalid("It has a header, and no characters.", "Give each a row below it.")
        yield first
        yield from found
    except (Invalid, Refused) as error:
        yield ImportedCharacter(source.file, faults=[error])


def _check_together(newcomers: list[ImportedCharacter]) -> None:
    seen: dict[str, ImportedCharacter] = {}
    for imported in newcomers:
        if not imported.faults:
            imported.check_track()
        if (
            imported.name
            and (first := seen.setdefault(casefolded(imported.name), imported)) is not imported
        ):
            cause = f"The name {imported.name} is taken already, by {first.where}."
            imported.faults.append(Refused(cause, "Rename or remove one of the two."))


def _ask_the_rules(book: Woundbook, newcomers: list[ImportedCharacter]) -> None:
    """A dry run stops at its first refusal, so a refused group is halved until each is found."""
    if not newcomers:
        return
    try:
        book.record_all(_orders(newcomers), dry_run=True)
    except Refused as refusal:
        if half := len(newcomers) // 2:
            _ask_the_rules(book, newcomers[:half])
            _ask_the_rules(book, newcomers[half:])
        else:
            newcomers[0].faults.append(refusal)


def _listed(faults: list[tuple[str, WoundbookError]]) -> WoundbookError:
    """A line for each fault. A hint is given the first time only."""
    lines, hinted = [f"Nothing was imported: {counted(len(faults), 'fault')}."], set[str]()
    for where, fault in faults:
        lines.append(f"{where}: {fault.cause if fault.hint in hinted else fault}")
        hinted.add(fault.hint)
    kind = Invalid if any(isinstance(fault, Invalid) for _, fault in faults) else Refused
    return kind("\n".join(lines), "Mend that, and import again.")


def _dangers(imported: ImportedCharacter) -> Iterator[str]:
    if imported.track.fatal:
        yield f"Every box is aggravated, so {imported.name} is dead."
    elif imported.track.mortal:
        yield (
            f"The track is full and holds no bashing, so {imported.name} is Dying. If stable: "
            f"`woundbook condition resolve {quoted(imported.name)} dying`."
        )
