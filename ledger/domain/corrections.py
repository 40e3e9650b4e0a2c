"""The commands that correct other entries."""

from ledger.domain.commands import Command, Dice, StoredCommand
from ledger.domain.medic import Who
from ledger.domain.text import Remark, Text


class Correction(Command):
    """A command about an earlier entry, `entry`."""

    entry: int


class UndoOrRedo(Correction):
    """An undo or redo with no number. The two stacks are linked lists that run through the seals.

    reverses: the entry whose effect is reversed: `entry` itself, or its last undo or redo.
    beneath: the entry that the same command would reverse next.
    """

    reason: Text = ""
    reverses: int
    beneath: int | None


class Undo(UndoOrRedo):
    """Takes back the newest entry that stands."""


class Redo(UndoOrRedo):
    """Brings back what the last Undo took."""


class Patch(Correction):
    """A numbered correction: it changes the story, and the later slots are decided again."""

    reason: Remark


class Void(Patch):
    """Takes `entry` out of the story."""


class Reinstate(Patch):
    """Puts a voided `entry` back."""


class Rewrite(Patch):
    """A patch that brings a command, with its dice and its note. None keeps the old note."""

    command: StoredCommand
    dice: tuple[Dice, ...]
    note: Text | None

    @property
    def characters_named(self) -> tuple[Who, ...]:
        return self.command.characters_named


class Amend(Rewrite):
    """Replaces the command of `entry`."""


class Insert(Rewrite):
    """Adds a slot before `entry`."""


def entry_corrected_by(command: Command) -> int | None:
    """None for a command that has a slot of its own, as an insert has."""
    if isinstance(command, Correction) and not isinstance(command, Insert):
        return command.entry
    return None


CORRECTIONS: dict[str, type[Command]] = {
    "undo.v1": Undo,
    "redo.v1": Redo,
    "void.v1": Void,
    "reinstate.v1": Reinstate,
    "amend.v1": Amend,
    "insert.v1": Insert,
}
