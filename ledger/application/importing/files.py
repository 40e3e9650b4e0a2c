"""Reads the files of one import, and checks their characters against the campaign."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from ledger.application.importing.character import ImportedCharacter, ImportedFile
from ledger.application.importing.foundry import read_actor
from ledger.application.importing.roster import read_roster
from ledger.application.orders import Order
from ledger.application.text_files import read_text
from ledger.application.woundbook import Woundbook
from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.text import casefolded
from ledger.errors import Invalid, Refused


def read_files(book: Woundbook, paths: Sequence[str]) -> list[ImportedFile]:
    """Records nothing. If the result holds no error, the rules accept its `orders_for`."""
    files = [ImportedFile(path) for path in paths]
    room = MOST_CHARACTERS - len(book.status().characters)
    characters: list[ImportedCharacter] = []
    for file in files:
        try:
            _read(file, most=room - len(characters) + 1)
        except (Invalid, Refused) as error:
            file.errors.append(error)
        characters += file.characters
        if len(characters) > room:
            cause = f"A campaign holds {MOST_CHARACTERS} characters at most, and this is one more."
            characters[-1].errors.append(Refused(cause, "Start another campaign for the rest."))
            break
    for character in characters:
        if not character.errors:
            _check_track(character)
    _check_names(characters)
    _check_rules(book, [character for character in characters if not character.errors])
    return files


def orders_for(characters: Iterable[ImportedCharacter], note: str | None = None) -> list[Order]:
    return [
        Order(command=command, note=note)
        for character in characters
        for command in character.commands()
    ]


def _read(file: ImportedFile, most: int) -> None:
    text = read_text(file.path, "The file")
    if file.path.lower().endswith(".json") or re.match(r'[\s\[]*\{\s*"', text):
        file.characters.append(read_actor(text, file))
    else:
        file.characters += islice(read_roster(text, file), most)
    if not file.characters:
        raise Invalid("It has a header, and no characters.", "Give each a row below it.")


def _check_track(character: ImportedCharacter) -> None:
    name, track = character.name, character.track
    if track.marked > track.boxes:  # the extra wounds would upgrade the others
        cause = f"{name} has {track.marked} wounds, and only {track.boxes} Health boxes."
        character.errors.append(Refused(cause, "Health is Stamina + Size + extra Health."))
    elif track.fatal:
        character.add_warning(f"Every box is aggravated, so {name} is dead.")
    elif track.mortal:
        warning = f"The track is full and holds no bashing, so {name} is Dying."
        character.add_warning(warning, "dying")


def _check_names(characters: list[ImportedCharacter]) -> None:
    seen: dict[str, ImportedCharacter] = {}
    for character in characters:
        first = seen.setdefault(casefolded(character.name), character)
        if character.name and first is not character:
            cause = f"The name {character.name} is taken already, by {first.where}."
            character.errors.append(Refused(cause, "Rename or remove one of the two."))


def _check_rules(book: Woundbook, characters: list[ImportedCharacter]) -> None:
    """A dry run stops at its first refusal, so a refused group is halved until each is found."""
    if not characters:
        return
    try:
        book.record_all(orders_for(characters), dry_run=True)
    except Refused as refusal:
        if half := len(characters) // 2:
            _check_rules(book, characters[:half])
            _check_rules(book, characters[half:])
        else:
            characters[0].errors.append(refusal)
