"""The examples in each command's --help."""

import re
import shlex

import click
import pytest

from ledger.cli.main import woundbook


def contexts(command=woundbook, name="woundbook", parent=None):
    ctx = click.Context(command, parent, name, terminal_width=80, **command.context_settings)
    if not isinstance(command, click.Group):
        yield ctx
        return
    for name in command.list_commands(ctx):
        yield from contexts(command.get_command(ctx, name), name, ctx)


def examples_of(ctx):
    return re.findall(r"^ +woundbook (.*)", ctx.command.help, re.MULTILINE)


@pytest.mark.parametrize("ctx", list(contexts()), ids=lambda ctx: ctx.command_path)
def test_every_command_has_json_and_examples_that_parse(ctx):
    assert "--json" in ctx.get_help() or ctx.info_name == "play"  # each of its lines takes --json
    examples = examples_of(ctx)
    assert examples
    for words in map(shlex.split, examples):
        words = words[words.index(ctx.info_name) + 1 :]
        # It raises for an unknown option, a missing argument or a value of the wrong kind.
        ctx.command.make_context(ctx.info_name, words, click.Context(woundbook))
