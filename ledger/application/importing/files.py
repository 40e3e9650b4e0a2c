"""Reads the files of one import, and checks their characters against the campaign."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ledger.application.importing.character import ImportedCharacter, ImportedFile
from ledger.application.importing.foundry import read_actor
from ledger.application.importing.roster import read_roster
from ledger.application.text_files import read_text
from ledger.domain.campaign import MOST_CHARACTERS
from ledger.domain.character import Role
from ledger.domain.decider import decide
from ledger.domain.procedures.sheet import Add
from ledger.domain.state import CampaignState
from ledger.domain.table_dice import TableDice
from ledger.domain.text import visible_part
from ledger.errors import Invalid, Refused


def read_files(
    paths: Sequence[str],
    existing: Sequence[str],
    *,
    role: Role = "pc",
    skip_existing: bool = False,
    encoding: str | None = None,
) -> list[ImportedFile]:
    """If the result holds no error, a campaign with the names `existing` accepts its commands.

    role: for the characters whose file gives none.
    """
    files = [ImportedFile(path) for path in paths]
    in_campaign = {visible_part(name): name for name in existing}
    seen: dict[str, ImportedCharacter] = {}
    room = MOST_CHARACTERS - len(existing)
    for file in files:
        for character in _read(file, encoding):
            key = visible_part(character.name)
            if skip_existing and key in in_campaign:
                file.skipped.append(character.name)
                continue
            character.role = character.role or role
            file.characters.append(character)
            if key in in_campaign:
                cause = f"There is already a character named {in_campaign[key]}."
                character.errors.append(Refused(cause, "Rename it in the file.", "exists"))
            elif key and (first := seen.setdefault(key, character)) is not character:
                cause = f"The name {character.name} is taken already, by {first.where}."
                character.errors.append(Refused(cause, "Rename or remove one of the two."))
            elif (room := room - 1) < 0:
                cause = (
                    f"A campaign holds {MOST_CHARACTERS} characters at most, and this is one more."
                )
                character.errors.append(Refused(cause, "Start another campaign for the rest."))
                return files
    return files


def _read(file: ImportedFile, encoding: str | None) -> Iterator[ImportedCharacter]:
    try:
        text = read_text(file.path, "The file", encoding)
        is_json = file.path.lower().endswith(".json") or re.match(r'[\s\[]*\{\s*"', text)
        found = [read_actor(text, file)] if is_json else read_roster(text, file)
    except (Invalid, Refused) as error:
        file.errors.append(error)
        return
    for character in found:
        yield from _numbered(character if character.errors else _checked(character))


def _checked(character: ImportedCharacter) -> ImportedCharacter:
    """The character or an alternative that the rules accept. Otherwise it gets their refusal."""
    if (refusal := _try(character)) is None:
        return character
    for alternative, left_out in character.alternatives:
        if not alternative.errors and _try(alternative) is None:
            alternative.add_warning(f"{left_out} was ignored: {refusal.cause}")
            return alternative
    character.errors.append(refusal)
    return character


def _try(character: ImportedCharacter) -> Refused | None:
    """Decides the character's commands in an empty campaign, and warns of Dying or death."""
    name, track = character.name, character.track
    if track.marked > track.boxes:  # the extra wounds would upgrade the others
        cause = f"{name} has {track.marked} wounds, and only {track.boxes} Health boxes."
        return Refused(cause, "Health is Stamina + Size + extra Health.")
    state, id = CampaignState(), 2
    try:
        for entry, command in enumerate(character.commands(), id):
            dry_run = TableDice(entry, (), None)
            state = decide(state, entry, command.resolved(lambda _: id), dry_run).state
    except Refused as refusal:
        return refusal
    added = state.characters[id]
    if track.fatal:
        character.add_warning(f"Every box is aggravated, so {name} is dead.")
    elif track.mortal and added.dying and not added.dead:
        warning = f"The track is full and holds no bashing, so {name} is Dying."
        character.add_warning(warning, "dying")
    return None


def _numbered(character: ImportedCharacter) -> Iterator[ImportedCharacter]:
    """The numbers always start at 1, so that importing a roster twice adds nobody twice."""
    if character.count == 1 or character.errors:
        yield character
        return
    prefix = Add(name=character.name).prefix
    for number in range(1, character.count + 1):
        yield replace(character, name=f"{prefix}{number}", count=1, errors=[])
