"""Printing and prompting. All text goes through here, so it can never act as an escape code."""

import errno
import json
import os
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any, TextIO

import click
from pydantic import BaseModel

from ledger.cli.hints import HINTS
from ledger.domain.table_dice import PendingRoll
from ledger.domain.text import CONTROL
from ledger.errors import Refused, Unavailable, WoundbookError
from ledger.rules.sheet import Track

if TYPE_CHECKING:  # rich is slow to import, so only what needs it loads it
    from rich.progress import Progress

CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # Windows reports the second
_PENDING_KEYS = "title purpose roller patient track clock pool again rote arithmetic id lacks"
_BOXES = {"[*]": "magenta", "[X]": "red", "[/]": "yellow"}
_NO_BREAK = "\x00"  # while wrapping, stands for a space at which a line must not break
_SECOND_CELL = "\x01"  # while wrapping, follows each wide character
_UNBROKEN = re.compile(r"(?<=\[) (?=\])|(?<==) (?=-?\d)|(?<=\d) (?=dic?e\b)")


@dataclass
class Screen:
    """Where a command prints, and who answers its questions.

    colour: None means only on a terminal, unless NO_COLOR is set.
    read_answer: asks a question, in place of standard input. It may raise EOFError.
    read_key: asks a question that one key answers. Only the prompt has it.
    interactive: whether somebody can answer. None means if standard input is a terminal.
    board: the characters and the clock are always in view, so a result does not repeat them.
    stop_if_closed: for a command that only lists, raise an error once the reader of `out` has gone.
        Any other drops its output and goes on, so that its exit code never depends on the reader.
    """

    out: TextIO = field(default_factory=lambda: sys.stdout)
    err: TextIO = field(default_factory=lambda: sys.stderr)
    width: int = field(default_factory=lambda: max(40, min(100, shutil.get_terminal_size()[0])))
    colour: bool | None = None
    read_answer: Callable[[str], str] | None = None
    read_key: Callable[[str], str] | None = None
    interactive: bool | None = None
    board: bool = False
    stop_if_closed: bool = False

    @cached_property
    def coloured(self) -> bool:
        plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        return self.out.isatty() and not plain if self.colour is None else self.colour

    def write(self, text: str, flush: bool = False) -> None:
        try:
            if self.coloured:
                click.echo(text, self.out, nl=False, color=True)
            elif text:
                self.out.write(text)
            if flush:
                self.out.flush()
        except OSError as error:
            if error.errno not in CLOSED_PIPE:
                raise cannot_print(error) from None
            if self.stop_if_closed:
                raise


_SCREEN: ContextVar[Screen] = ContextVar("screen")


def cannot_print(error: OSError) -> Unavailable:
    return Unavailable(f"Cannot print the result: {error.strerror or error}.")


def current() -> Screen:
    return _SCREEN.get(None) or Screen()


@contextmanager
def using(screen: Screen) -> Iterator[Screen]:
    """Sends this thread's output and questions to `screen`."""
    token = _SCREEN.set(screen)
    try:
        yield screen
    finally:
        _SCREEN.reset(token)


def on_stderr(really: bool = True) -> AbstractContextManager[Screen]:
    screen = current()
    return using(replace(screen, out=screen.err, stop_if_closed=False) if really else screen)


def width() -> int:
    return current().width


def cell_width(text: str) -> int:
    """The columns that text takes on a terminal."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def say(text: str = "", indent: int = 0, hang: int = 2, **style: Any) -> None:
    """Prints one wrapped paragraph. `style` is as for `click.style`."""
    screen = current()
    PROGRESS.clear()
    text = " " * indent + _harmless(text)
    if cell_width(text) > screen.width:
        text = _wrapped(text, screen.width, indent + hang)
    screen.write(f"{_coloured(text, style) if screen.coloured else text}\n")


def styled(text: str, **style: Any) -> str:
    """One line as `say` would print it, without wrapping."""
    return _coloured(_harmless(text), style) if current().coloured else _harmless(text)


def _harmless(text: str) -> str:
    return text if text.isprintable() else CONTROL.sub("?", text)


def _wrapped(text: str, columns: int, hang: int) -> str:
    text = _UNBROKEN.sub(_NO_BREAK, text)
    if not text.isascii():
        text = "".join(letter + _SECOND_CELL * (cell_width(letter) > 1) for letter in text)
    lines = textwrap.fill(text, columns, subsequent_indent=" " * hang, break_on_hyphens=False)
    return lines.replace(_NO_BREAK, " ").replace(_SECOND_CELL, "")


def _coloured(text: str, style: Mapping[str, Any]) -> str:
    return "".join(
        click.style(part, _BOXES[part], bold=True) if part in _BOXES else click.style(part, **style)
        for part in re.split(r"(\[[*X/]\])", text)
    )


def beside(text: str, track: Track | None, indent: int, **style: Any) -> None:
    """Prints text with a track at its right, or under it if there is no room."""
    if track is None:
        say(text, indent, **style)
        return
    column = max(0, width() - 32 - indent)
    line = f"{text}{' ' * (column - 1 - cell_width(text))} {boxes(track)}"
    if indent + cell_width(line) <= width():
        say(line, indent, **style)
    else:
        say(text, indent, **style)
        say(boxes(track), max(indent + 2, min(indent + column, width() - 3 * track.boxes)), hang=0)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], text_columns: Container[int]
) -> None:
    """Prints a table. All but the `text_columns` hold numbers, and are aligned to the right."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        drawn.add_column(
            heading, justify="left" if index in text_columns else "right", overflow="fold"
        )
    for row in rows:
        drawn.add_row(*(Text(_harmless(cell)) for cell in row))
    for number, line in enumerate(Console(width=width()).render_lines(drawn)):
        say("".join(segment.text for segment in line).rstrip(), dim=not number)


def boxes(track: Track) -> str:
    """A track, with a space after every 15 boxes so that it wraps between boxes."""
    drawn = track.draw()
    return " ".join(drawn[start : start + 45] for start in range(0, len(drawn), 45))


def emit(result: object) -> None:
    """Prints a dict or a dataclass as one JSON object. An iterator is written an item at a time."""
    fields = result if isinstance(result, dict) else fields_of(result)
    PROGRESS.clear()
    write, encode = current().write, json.JSONEncoder(default=_plain).encode
    for index, (key, value) in enumerate(fields.items()):
        write(f"{', ' if index else '{'}{encode(key)}: ")
        if isinstance(value, Iterator):
            write("[")
            for count, item in enumerate(value):
                write(f"{', ' if count else ''}{encode(item)}")
            write("]")
        else:
            write(encode(value))
    write("}\n")


def fields_of(result: Any) -> dict[str, object]:
    """The fields of a dataclass, which are its JSON keys."""
    return {name: getattr(result, name) for name in result.__dataclass_fields__}


def _plain(value: object) -> object:
    if isinstance(value, PendingRoll):
        return {key: getattr(value, key) for key in _PENDING_KEYS.split()}
    if isinstance(value, BaseModel):
        return dict(value)
    return value.isoformat() if isinstance(value, datetime) else fields_of(value)


def complain(error: WoundbookError) -> None:
    with suppress(Unavailable), on_stderr():  # there is nowhere left to report a failure to print
        for index, line in enumerate(error.cause.split("\n")):
            say(line if index else f"Error: {line}", indent=2 * bool(index), fg="red")
        if hint := HINTS.get(error.code, error.hint):
            say(hint)


def interactive() -> bool:
    known = current().interactive
    return sys.stdin.isatty() if known is None else known


def prompt(question: str) -> str:
    screen = current()
    screen.write("", flush=True)
    *opening, last = _wrapped(_harmless(question), screen.width - 2, 0).split("\n")
    with on_stderr():
        for line in opening:
            say(line)
        try:
            return (screen.read_answer or _read_answer)(f"{last} ").strip()
        except (EOFError, OSError):
            raise Refused("The input ended before an answer.", "Nothing was recorded.") from None


def choose(question: str, choices: Sequence[str]) -> str | None:
    """Asks for a choice by its first letter. None if nobody can answer, or for any other key."""
    if (read_key := current().read_key) is None:
        return None
    say(question)
    with suppress(EOFError):
        key = read_key(f"{', '.join(f'[{each[0]}]{each[1:]}' for each in choices)}? ").lower()
        return next((each for each in choices if each[0] == key), None)
    return None


def _read_answer(question: str) -> str:
    current().write(question if interactive() else f"{question}\n", flush=True)
    if answer := sys.stdin.readline(10_000):
        return answer
    current().write("\n" if interactive() else "")
    raise EOFError


class _Progress:
    """A bar on a terminal's standard error, once a command has taken long enough to notice."""

    bar: "Progress | None" = None
    next_at = 0.0

    def restart(self) -> None:
        self.next_at = time.monotonic() + 0.5

    def show(self, done: int, total: int) -> None:
        if done < total and time.monotonic() > self.next_at and current().err.isatty():
            self.bar = self.bar or self._start()
            self.bar.update(self.bar.task_ids[0], completed=done, total=total, refresh=True)
            self.next_at = time.monotonic() + 0.1

    def _start(self) -> "Progress":
        from rich.console import Console
        from rich.progress import Progress

        console = Console(file=current().err)
        bar = Progress(
            console=console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        bar.add_task("Working")
        bar.start()
        return bar

    def clear(self) -> None:
        if self.bar:
            self.bar.stop()
            self.bar = None


PROGRESS = _Progress()
