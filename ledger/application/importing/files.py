"""Reads the files of one import, and checks their characters against the campaign."""

import re
from collections.abc import Iterator, Sequence

from ledger.application.importing.character import ImportedCharacter, ImportedFile
from ledger.application.importing.foundry import read_actor
from ledger.application.importing.roster import read_roster
from ledger.application.text_files import read_text
from ledger.application.woundbook import Woundbook
from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.text import casefolded
from ledger.errors import Invalid, Refused


def read_files(book: Woundbook, paths: Sequence[str]) -> list[ImportedFile]:
    """Records nothing. If the result holds no error, the rules accept its characters' commands."""
    files, seen = [ImportedFile(path) for path in paths], dict[str, ImportedCharacter]()
    room = MOST_CHARACTERS - len(book.status().characters)
    for file in files:
        for character in _read(file):
            file.characters.append(character)
            first = seen.setdefault(casefolded(character.name), character)
            if (room := room - 1) < 0:
                cause = (
                    f"A campaign holds {MOST_CHARACTERS} characters at most, and this is one more."
                )
                character.errors.append(Refused(cause, "Start another campaign for the rest."))
                return files
            if character.name and first is not character:
                cause = f"The name {character.name} is taken already, by {first.where}."
                character.errors.append(Refused(cause, "Rename or remove one of the two."))
            elif not character.errors:
                _check(book, character)
    return files


def _read(file: ImportedFile) -> Iterator[ImportedCharacter]:
    try:
        text = read_text(file.path, "The file")
        is_json = file.path.lower().endswith(".json") or re.match(r'[\s\[]*\{\s*"', text)
        yield from [read_actor(text, file)] if is_json else read_roster(text, file)
        if not file.characters:
            raise Invalid("It has a header, and no characters.", "Give each a row below it.")
    except (Invalid, Refused) as error:
        file.errors.append(error)


def _check(book: Woundbook, character: ImportedCharacter) -> None:
    name, track = character.name, character.track
    try:
        if track.marked > track.boxes:  # the extra wounds would upgrade the others
            cause = f"{name} has {track.marked} wounds, and only {track.boxes} Health boxes."
            raise Refused(cause, "Health is Stamina + Size + extra Health.")
        book.record_all(character.commands(), dry_run=True)
    except Refused as refusal:
        character.errors.append(refusal)
    if track.fatal:
        character.add_warning(f"Every box is aggravated, so {name} is dead.")
    elif track.mortal:
        warning = f"The track is full and holds no bashing, so {name} is Dying."
        character.add_warning(warning, "dying")
