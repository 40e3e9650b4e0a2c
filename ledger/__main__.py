"""`woundbook`, and `python -m ledger`. Starting and stopping are most of a command's time."""

import gc
import io
import os
import sys
from contextlib import suppress
from types import ModuleType


def main() -> None:
    # Even with PYDANTIC_DISABLE_PLUGINS, importing the plugin search is a twentieth of a command.
    no_plugins = sys.modules["pydantic.plugin._loader"] = ModuleType("no_plugins")
    vars(no_plugins)["get_plugins"] = tuple
    # Imports make many objects and no garbage, so collecting among them is wasted.
    gc.disable()
    from ledger.cli.main import woundbook

    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    gc.enable()
    streams = [s for s in (sys.stdin, sys.stdout, sys.stderr) if isinstance(s, io.TextIOWrapper)]
    for stream in streams:
        stream.reconfigure(errors="backslashreplace", write_through=False)
    try:
        woundbook(prog_name="woundbook")
    except SystemExit as exit:
        for stream in streams:
            with suppress(OSError):
                stream.flush()
        # The campaign is closed by now, and freeing every object would only keep the table waiting.
        os._exit(exit.code if isinstance(exit.code, int) else 1)


if __name__ == "__main__":
    main()
