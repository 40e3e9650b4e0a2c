"""Writes the generated part of docs/commands.md from --help: `make reference`."""

from pathlib import Path

import click

from ledger.cli.main import woundbook

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
MARK = "<!-- `make reference` writes the rest of this page from --help. -->\n"


def contexts(command=woundbook, name="woundbook", parent=None):
    ctx = click.Context(command, parent, name, terminal_width=80, **command.context_settings)
    yield ctx
    if isinstance(command, click.Group):
        for name in command.list_commands(ctx):
            yield from contexts(command.get_command(ctx, name), name, ctx)


def page():
    sections = (
        f"\n## {ctx.command_path.removeprefix('woundbook ')}\n\n```text\n{ctx.get_help()}\n```\n"
        for ctx in contexts()
        if not (ctx.parent and isinstance(ctx.command, click.Group))
    )
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
