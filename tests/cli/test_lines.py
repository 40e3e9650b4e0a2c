"""One typed line on an open campaign, as the prompt and chat bots run it, and its completion."""

import os
import shlex
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from ledger.api import Woundbook, reply
from ledger.cli.completion import complete
from ledger.cli.main import woundbook
from ledger.cli.session import Session
from tests.docs.test_help import contexts, examples_of
from tests.table import PROGRAM, Table, lacking, unwrapped


@pytest.fixture
def book(table):
    table.play('add "Bo Kowalski" --sta 3\nadd Note\nadd Ana')
    with Woundbook.open(table.location, short_names=True) as book:
        yield book


def test_a_reply_is_what_the_command_line_prints(book, table, capsys):
    answer = reply(book, "bo takes 3 lethal")
    assert (answer.exit_code, answer.receipt) == (0, next(book.log(limit=1)).receipt)
    assert "Bo Kowalski takes 3 lethal" in answer.text
    assert reply(book, "woundbook status bo").text == table.ok("status bo")
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("", 0, ""),
        ("# a comment", 0, ""),
        ("help", 0, "Correcting:"),
        ("help treat dying", 0, "--willpower"),
        ("injure bo --help", 0, "A HIT is"),
        ("treat", 2, "first-aid"),
        ("ana", 2, "some damage"),
        ("anna 3L", 1, "Did you mean Ana?"),
        ("stauts", 2, "Did you mean status?"),
        ('note "open', 2, "not closed"),
        ("roll ana 3 --ask", 1, "cannot ask for dice"),
    ],
)
def test_a_line_that_records_nothing_gets_an_answer(book, line, code, words):
    answer = reply(book, line)
    assert (answer.exit_code, answer.receipt, book.status().entry) == (code, None, 4)
    assert words in unwrapped(answer.text)


def test_a_commands_name_wins_over_a_characters(book):
    reply(book, "note 3L")
    assert next(book.log(limit=1)).command == "note 3L"


def test_a_reply_never_waits_for_confirmation(book):
    reply(book, "ana 7L")
    assert "Add --yes" in reply(book, "advance 2m").text
    assert reply(book, "advance 2m --yes").receipt


def test_a_chat_line_reaches_no_file_and_no_other_campaign(book, tmp_path):
    Table("other.woundbook").play("init\nadd Hidden")
    Path("lines.txt").write_text("add Hidden")
    before = set(tmp_path.iterdir())
    for line in (
        "-f other.woundbook status",
        "woundbook --file=other.woundbook status",
        "status -f other.woundbook",
        "verify other.woundbook",
        "run lines.txt",
        "run -",
        "amend 2 --reason x -- run lines.txt",
        "import lines.txt",
        "export -o out.jsonl",
        "backup out.woundbook",
        "report -o out.html",
        "restore lines.txt",
        "demo",
    ):
        answer = reply(book, line)
        assert answer.exit_code in (1, 2) and "Hidden" not in answer.text, line
    assert (set(tmp_path.iterdir()), book.status().entry) == (before, 4)
    assert reply(book, "verify --rules").exit_code == 0


def test_the_commands_that_a_chat_refuses_are_known(book):
    """A new command is allowed by its section, so whoever adds one should see it here."""
    refused = set()
    for ctx in contexts():
        name, words = ctx.command_path.split()[1], shlex.split(examples_of(ctx)[0])
        text = unwrapped(reply(book, shlex.join(words[words.index(name) :])).text)
        if "Use a shell" in text or "in a shell" in text:
            refused.add(name)
    assert refused == {
        *("init", "demo", "play", "import", "run", "report"),
        *("rebuild", "export", "restore", "backup"),
    }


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
