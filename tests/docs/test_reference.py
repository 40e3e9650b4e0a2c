import shlex

import click
import pytest

from ledger.cli.main import woundbook
from tests.docs import reference


def test_the_reference_is_up_to_date():
    assert reference.PAGE.read_text("utf-8") == reference.page(), "run `make reference`"


@pytest.mark.parametrize("ctx", reference.commands(), ids=lambda ctx: ctx.command_path)
def test_every_command_has_json_and_examples_that_parse(ctx):
    assert "--json" in ctx.get_help() or ctx.info_name == "play"  # each of its lines takes --json
    examples = reference.examples(ctx)
    assert examples
    for example in examples:
        words = shlex.split(example)
        words = words[words.index(ctx.info_name) + 1 :]
        parsed = ctx.command.make_context(ctx.info_name, words, click.Context(woundbook))
        assert parsed.params or not ctx.command.params
