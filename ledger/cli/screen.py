"""The terminal. Every word goes through `say`, so users' text can never act as an escape code."""

import json
import os
import re
import shutil
import sys
import textwrap
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext, redirect_stdout, suppress
from datetime import datetime
from typing import Any

import click
from pydantic import BaseModel

from ledger.domain.text import CONTROL
from ledger.errors import Refused, WoundbookError
from ledger.rules.track import Track

_BOXES = {"[*]": "magenta", "[X]": "red", "[/]": "yellow"}
_GLUE = "\x00"  # a space at which a line must not break
_UNBROKEN = re.compile(r"(?<=\[) (?=\])|(?<==) (?=-?\d)|(?<=\d) (?=dic?e\b)")


class _Terminal:
    """What the present standard output can show."""

    stream: object = None
    width = 80
    colour = False

    def look(self) -> "_Terminal":
        if self.stream is not sys.stdout:
            self.stream = sys.stdout
            self.width = max(40, min(100, shutil.get_terminal_size().columns))
            plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
            self.colour = sys.stdout.isatty() and not plain
        return self


_TERMINAL = _Terminal()


def width() -> int:
    return _TERMINAL.look().width


def say(text: str = "", indent: int = 0, hang: int = 2, **style: Any) -> None:
    """One wrapped paragraph. `style` is as for `click.style`."""
    terminal = _TERMINAL.look()
    PROGRESS.clear()
    text = " " * indent + (text if text.isprintable() else CONTROL.sub("?", text))
    if len(text) > terminal.width:
        lines = textwrap.fill(
            _UNBROKEN.sub(_GLUE, text),
            terminal.width,
            subsequent_indent=" " * (indent + hang),
            break_on_hyphens=False,
        )
        text = lines.replace(_GLUE, " ")
    if not terminal.colour:
        sys.stdout.write(text + "\n")
        return
    parts = re.split(r"(\[[*X/]\])", text)
    styles = ({"fg": _BOXES[part], "bold": True} if part in _BOXES else style for part in parts)
    click.echo("".join(click.style(part, **how) for part, how in zip(parts, styles, strict=True)))


def beside(text: str, track: Track | None, indent: int, **style: Any) -> None:
    """Text with a track at its right, or under it if there is no room."""
    if track is None:
        say(text, indent, **style)
        return
    column = max(0, width() - 32 - indent)
    line = f"{text.ljust(column - 1)} {boxes(track)}"
    if indent + len(line) <= width():
        say(line, indent, **style)
    else:
        say(text, indent, **style)
        say(boxes(track), max(indent + 2, min(indent + column, width() - 3 * track.boxes)), hang=0)


def boxes(track: Track) -> str:
    """A long track comes in fifteens, so that it wraps between boxes."""
    drawn = track.draw()
    return " ".join(drawn[start : start + 45] for start in range(0, len(drawn), 45))


def emit(fields: Mapping[str, Any]) -> None:
    """One JSON object. A value that is an iterator is written as it comes."""
    PROGRESS.clear()
    write, encode = sys.stdout.write, json.JSONEncoder(default=_plain).encode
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


def fields_of(result: Any) -> dict[str, Any]:
    return {name: getattr(result, name) for name in result.__dataclass_fields__}


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return dict(value)
    return value.isoformat() if isinstance(value, datetime) else fields_of(value)


@contextmanager
def on_stderr(really: bool = True) -> Iterator[None]:
    with redirect_stdout(sys.stderr) if really else nullcontext():
        yield


def complain(error: WoundbookError) -> None:
    with on_stderr():
        for index, line in enumerate(error.cause.split("\n")):
            say(line if index else f"Error: {line}", indent=2 * bool(index), fg="red")
        if error.hint:
            say(error.hint)


def interactive() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def prompt(question: str) -> str:
    sys.stdout.flush()
    *opening, last = textwrap.wrap(CONTROL.sub("?", question), width() - 2)
    click.echo("\n".join([*opening, f"{last} "]), nl=not interactive(), err=True)
    answer = ""
    with suppress(KeyboardInterrupt):
        answer = sys.stdin.readline(10_000) if sys.stdin else ""
    if not answer:
        click.echo(nl=interactive(), err=True)
        raise Refused("The input ended before an answer.", "Nothing was recorded.")
    return answer.strip()


class _Progress:
    """A line on a terminal's standard error, once work has taken long enough to notice."""

    def __init__(self) -> None:
        self.shown = False
        self.next = time.monotonic() + 0.5

    def show(self, done: int, total: int) -> None:
        if done < total and time.monotonic() > self.next and sys.stderr.isatty():
            filled = 30 * done // total
            click.echo(f"\rWorking [{'#' * filled:.<30}] {done / total:4.0%}", nl=False, err=True)
            self.shown, self.next = True, time.monotonic() + 0.1

    def clear(self) -> None:
        if self.shown:
            self.shown = False
            click.echo(f"\r{' ' * 46}\r", nl=False, err=True)


PROGRESS = _Progress()
