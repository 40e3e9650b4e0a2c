"""Writes the generated part of docs/commands.md from --help: `make reference`."""

import inspect
import re
from pathlib import Path

import click

from ledger.cli.main import COMMANDS, woundbook
from ledger.rules.tables import TREATMENTS

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"
MARK = "<!-- `make reference` writes the rest of this page from --help. -->\n"
SECTIONS = {name: section for section, _, names in COMMANDS for name in names.split()}


def contexts(command=woundbook, name="woundbook", parent=None):
    ctx = click.Context(command, parent, name, terminal_width=80, **command.context_settings)
    yield ctx
    if isinstance(command, click.Group):
        for name in command.list_commands(ctx):
            yield from contexts(command.get_command(ctx, name), name, ctx)


def commands():
    return [ctx for ctx in contexts() if not isinstance(ctx.command, click.Group)]


def examples(ctx):
    return re.findall(r"^ +woundbook (.*)", ctx.command.help, re.MULTILINE)


def words(ctx):
    return ctx.command_path.split()[1:]


def table(heading, columns, rows):
    lines = [" | ".join(cell.replace("|", r"\|") for cell in row) for row in [columns, *rows]]
    head, *body = (f"| {line} |\n" for line in lines)
    return f"\n## {heading}\n\n{head}{'|---' * len(columns)}|\n{''.join(body)}"


def command_row(ctx):
    arguments = [piece for piece in ctx.command.collect_usage_pieces(ctx) if piece != "[OPTIONS]"]
    text = " ".join(inspect.cleandoc(ctx.command.help).partition("\b")[0].split())
    shown = "<br>".join(f"`{example}`" for example in examples(ctx))
    return f"`{' '.join([*words(ctx), *arguments])}`", text, shown


def option_rows():
    """Each option once, with the commands that take it."""
    takers = {}
    for ctx in commands():
        for parameter in ctx.command.params:
            if record := isinstance(parameter, click.Option) and parameter.get_help_record(ctx):
                takers.setdefault(record, []).append(" ".join(words(ctx)))
    for (flags, meaning), names in takers.items():
        yield f"`{flags}`", briefly(names), re.sub(r"  \[\d.*", "", meaning)


def briefly(names):
    """`treat` stands for every treatment, and a long list is given by its exceptions."""
    families = [name.split()[0] for name in names]
    short = {
        family if families.count(family) >= len(TREATMENTS) else name: None
        for family, name in zip(families, names, strict=True)
    }
    others = [name for name in SECTIONS if name not in families]
    if len(others) >= len(short):
        return ", ".join(short)
    return f"all but {', '.join(others)}" if others else "all"


def page():
    rows = {section: [] for section in SECTIONS.values()}
    for ctx in commands():
        rows[SECTIONS[words(ctx)[0]]].append(command_row(ctx))
    tables = [table(name, ["Command", "What it does", "Examples"], rows[name]) for name in rows]
    tables.append(table("Options", ["Option", "Commands", "Meaning"], option_rows()))
    return PAGE.read_text("utf-8").partition(MARK)[0] + MARK + "".join(tables)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
