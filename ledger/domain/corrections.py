"""The commands that correct other entries."""

from ledger.domain.commands import Command, Dice, Seconds, StoredCommand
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


class PatchOfEntries(Patch):
    """A patch of several `entries`, in ascending order. `entry` is the first."""

    entries: tuple[int, ...]


class VoidEntries(PatchOfEntries):
    """Takes `entries` out of the story."""


class ReinstateEntries(PatchOfEntries):
    """Puts voided `entries` back."""


class Move(Patch):
    """Moves `entry` to just before the entry `before`."""

    before: int


class AmendRoll(Patch):
    """Replaces the dice of one `roll`, which was made for the command of `entry`."""

    roll: str
    dice: Dice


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


class InsertAt(Rewrite):
    """Adds a slot at the time `clock`. `entry` was running then, or else was the last entry."""

    clock: Seconds


def entries_corrected_by(command: Command) -> tuple[int, ...]:
    """None for a command that has a slot of its own, as an insert has."""
    if not isinstance(command, Correction) or isinstance(command, Insert | InsertAt):
        return ()
    return command.entries if isinstance(command, PatchOfEntries) else (command.entry,)


CORRECTIONS: dict[str, type[Command]] = {
    "undo.v1": Undo,
    "redo.v1": Redo,
    "void.v1": Void,
    "reinstate.v1": Reinstate,
    "amend.v1": Amend,
    "insert.v1": Insert,
    "void-entries.v1": VoidEntries,
    "reinstate-entries.v1": ReinstateEntries,
    "move.v1": Move,
    "amend-roll.v1": AmendRoll,
    "insert-at.v1": InsertAt,
}
