"""Runs two command lines, and prints how many source files the second calls functions in.

The first does the same work on another copy, so that imports are not counted.
"""

import shlex
import sys
from contextlib import redirect_stdout
from io import StringIO

from ledger.cli.main import woundbook
from ledger.cli.session import Session


def files_called(line):
    files = set()

    def note(frame, event, _):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if event == "call" and package in ("ledger", "projections"):
            files.add(frame.f_globals["__name__"])

    sys.setprofile(note)
    with redirect_stdout(StringIO()):
        woundbook(shlex.split(line), obj=Session(), standalone_mode=False)
    sys.setprofile(None)
    return files


if __name__ == "__main__":
    _, second = map(files_called, sys.argv[1:])
    print(len(second))
