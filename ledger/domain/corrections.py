"""The commands that correct other entries."""

from ledger.domain.commands import Command, Dice, StoredCommand
from ledger.domain.medic import Who
from ledger.domain.text import Remark, Text


class Correction(Command):
    entry: int


class UndoOrRedo(Correction):
    """A bare undo or redo. The two stacks are linked lists that run through the seals."""

    reason: Text = ""
    reverses: int  # the entry whose effect is reversed: `entry` itself, or its last undo or redo
    beneath: int | None  # what the same step would reverse next


class Undo(UndoOrRedo):
    pass


class Redo(UndoOrRedo):
    pass


class Patch(Correction):
    """A change to one slot of the story, after which the later slots are decided again."""

    reason: Remark


class Void(Patch):
    pass


class Reinstate(Patch):
    pass


class Rewrite(Patch):
    command: StoredCommand
    dice: tuple[Dice, ...]
    note: Text | None

    @property
    def characters_named(self) -> tuple[Who, ...]:
        return self.command.characters_named


class Amend(Rewrite):
    pass


class Insert(Rewrite):
    """Brings in a slot before `entry`."""


def entry_corrected_by(command: Command) -> int | None:
    """None for a command that brings in a slot of its own, as an insert does."""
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
