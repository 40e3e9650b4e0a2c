"""`woundbook`, and `python -m ledger`."""

import gc
import io
import sys


def main() -> None:
    # Imports make many objects and no garbage; collecting among them costs a tenth of a command.
    gc.disable()
    from ledger.cli.main import woundbook

    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    gc.enable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    woundbook(prog_name="woundbook")


if __name__ == "__main__":
    main()
