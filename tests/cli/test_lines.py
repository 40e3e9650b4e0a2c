"""The completion of a typed line, at the prompt and in a shell."""

import os
import shlex
import shutil
import subprocess
from contextlib import closing

import pytest

from ledger.api import Woundbook
from ledger.cli.completion import complete
from ledger.cli.main import woundbook
from ledger.cli.session import Session
from tests.table import PROGRAM, lacking


@pytest.fixture
def book(table):
    table.play('add "Bo Kowalski" --sta 3\nadd Note\nadd Ana')
    with Woundbook.open(table.location, short_names=True) as book:
        yield book


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("inj", ["injure"]),
        ("an", ["answer", "Ana"]),
        ("ana kow", ["Bo Kowalski"]),
        ("treat dy", ["dying"]),
        ("treat dying ana --by b", ["Bo Kowalski"]),
        ("add Cy --np", ["--npc"]),
        ("condition add ana stu", ["Stunned"]),
        ("condition resolve ana s", ["Shaken"]),
        ("activity ana be", ["bed-rest"]),
        ("nonsense --x", []),
    ],
)
def test_the_prompt_completes_commands_options_names_and_conditions(book, table, line, found):
    table.play("condition add ana shaken")
    *words, incomplete = line.split()
    with closing(Session(table.location)) as session:
        session.book = book
        assert complete(woundbook, session, words, incomplete) == found


@pytest.mark.parametrize("typed", ["b", "'Bo ", '"Bo '])
@pytest.mark.parametrize("name", ["Bo Kowalski", 'Bo \\ "O\'Neil" $HOME `x`'])
def test_bash_completes_a_name_with_its_quotes(table, tmp_path, name, typed):
    if not shutil.which("bash"):
        lacking("bash")
    table.ok(["add", name])
    program = tmp_path / "woundbook"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(PROGRAM)} "$@"\n')
    program.chmod(0o700)
    script = f"""
        eval "$(_WOUNDBOOK_COMPLETE=bash_source woundbook)"
        COMP_WORDS=(woundbook injure {shlex.quote(typed)}) COMP_CWORD=2
        _woundbook_completion woundbook
        eval "printf '%s\\n' ${{COMPREPLY[0]}}"
    """
    shell = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    result = subprocess.run(["bash", "-c", script], env=shell, capture_output=True, text=True)
    assert result.stdout == f"{name}\n"
