import socket
import subprocess
import time
from contextlib import ExitStack, closing

import psycopg
import pytest

from ledger.api import FreeRoll, Note, Unavailable, Woundbook
from ledger.cli.play_prompt import POLL_SECONDS
from ledger.store import postgres
from ledger.store.store import Store, connect
from tests.play.conftest import Terminal
from tests.postgres import PASSWORD, free_port
from tests.postgres import server as shared_server
from tests.store.processes import child
from tests.table import PROGRAM, Table, unwrapped
from tests.trust.forging import STORY, checks, faults


@pytest.fixture
def server():
    return shared_server()


@pytest.fixture
def hosted(server):
    return Table(server.new_campaign()).play("init")


def failure(url, line="status", code=3):
    result = Table(url).run(line)
    assert result.exit_code == code, result.output
    assert "swordfish" not in result.output
    return unwrapped(result.stderr)


def test_a_campaign_plays_and_reads_there_as_in_a_file(hosted, table, ledger_dice):
    def shown(table):
        ledger_dice(*[8] * 100)
        table.play(STORY).play("undo 5 --reason no --yes\nundo\nredo\nrebuild\nverify --rules")
        views = ("status", "status --at 5", "status --at-time 2m", "replay", "rolls --stats")
        log = [(entry["command"], entry["voided"]) for entry in table.json("log Bo")["entries"]]
        return log, [table.ok(view) for view in (*views, "rolls")]

    assert shown(hosted) == shown(table)
    assert "free roll" in hosted.ok("audit 6.1")


def test_a_database_made_with_no_locale_holds_any_name(server):
    with server.connect() as database:
        database.execute("CREATE DATABASE plain ENCODING 'SQL_ASCII' TEMPLATE template0")
    table = Table(server.url("plain"))
    table.ok("init")
    table.play("add Zo\u00eb\ninjure zo\u00eb 1 l\n= Zo\u00eb 0/1/0")


def test_campaigns_in_one_database_are_apart(server):
    names = ["ash-fall", "ash_fall", "ashfall", "1-" + "x" * 48]
    tables = [Table(f"{server.url()}?campaign={name}") for name in names]
    for name, table in zip(names, tables, strict=True):
        table.play(f"init\nadd {name}")
    assert [
        [character["name"] for character in t.json("status")["characters"]] for t in tables
    ] == [[name] for name in names]
    assert "ash-fall, ash_fall, ashfall" in failure(f"{server.url()}?campaign=ash")


@pytest.mark.parametrize("name", ["", "a;b", "a%24b", "x" * 51])
def test_a_campaigns_name_is_plain(server, name):
    assert "50 letters" in failure(f"{server.url()}?campaign={name}", "init", 2)


def test_a_campaign_moves_both_ways_with_the_same_receipts(table, server):
    table.play(STORY).ok("export -o there.jsonl")
    hosted, home = Table(server.new_campaign()), Table("home.woundbook")
    hosted.play("restore there.jsonl")
    assert hosted.rows() == table.rows()
    hosted.play("injure Bo 1 lethal\nexport -o back.jsonl")
    home.play("restore back.jsonl\nverify --rules")
    assert home.json("log") == hosted.json("log")
    copy = Table(server.new_campaign())
    assert "swordfish" not in home.ok(["backup", copy.location])
    assert copy.rows() == home.rows()


def test_a_broken_export_leaves_no_schema(table, server, tmp_path):
    table.play("add Bo\nexport -o all.jsonl")
    export = tmp_path / "all.jsonl"
    export.write_text(export.read_text().replace("Bo", "Al"))
    url = server.new_campaign()
    assert "nothing was restored" in failure(url, "restore all.jsonl", 1)
    Table(url).ok("init")


def test_an_edit_by_the_servers_owner_is_found(hosted):
    hosted.play("add Bo\ninjure Bo 2 lethal")
    with closing(connect(hosted.location)) as database:
        database.query("ALTER TABLE {schema}.stored_events DISABLE TRIGGER no_change")
        database.query("UPDATE {schema}.stored_events SET state = NULL WHERE topic = 'injured.v1'")
    assert {(3, "chain"), (3, "schema")} <= checks(faults(hosted))
    assert "woundbook verify" in hosted.refused("injure Bo 1 lethal", 3)


def test_a_wrong_port_database_user_or_password_is_named(server):
    closed = server.url().replace(str(server.port), str(free_port()))
    assert "Connection refused" in failure(closed)
    assert 'database "nope" does not exist' in failure(server.url("nope"))
    assert "password authentication failed" in failure(server.url(user="nope"))
    assert "password authentication failed" in failure(server.url(password="a-swordfish"))


def test_a_host_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(postgres, "CONNECT_SECONDS", 2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"postgresql://keeper:{PASSWORD}@127.0.0.1:{silent.getsockname()[1]}/games"
        assert "timeout expired" in failure(url)


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("postgresql://keeper:a@swordfish@{at}/postgres", 2),
        ("postgresql://keeper:a/swordfish@{at}/postgres", 2),
        ("postgresql://keeper:a?swordfish@{at}/postgres", 2),
        ("postgresql://keeper:%swordfish@{at}/postgres", 2),
        ("postgresql://keeper:%ffswordfish@{at}/postgres", 2),
        ("postgresql://127.0.0.1:swordfish/postgres", 2),
        ("postgresql://keeper@{at}/postgres?password=a&swordfish", 2),
        ("postgresql://keeper:{password}@{at}/postgres&password=swordfish", 3),
        ("postgresql+psycopg://keeper:swordfish@{at}/postgres", 2),
        ("postgresql:/keeper:swordfish@{at}/postgres", 3),
        ("host=127.0.0.1 password=swordfish", 3),
    ],
)
def test_a_mistyped_url_does_not_show_its_password(server, url, code):
    url = url.format(at=f"127.0.0.1:{server.port}", password=PASSWORD)
    assert failure(url, code=code).startswith("Error: ")


@pytest.mark.parametrize("line", ["restore", "export -o"])
def test_a_url_in_place_of_an_export_is_refused_and_not_shown(hosted, line):
    assert "URL goes after -f" in failure(hosted.location, f"{line} {hosted.location}", 2)


def test_a_real_process_prints_no_password_and_no_log_line(hosted, server):
    def run(url):
        return subprocess.run([*PROGRAM, "-f", url, "add", "Bo"], capture_output=True, text=True)

    done, failed = run(hosted.location), run(server.url(password="a-swordfish"))
    assert (done.returncode, done.stderr) == (0, "")
    assert (failed.returncode, failed.stderr[:7]) == (3, "Error: ")
    assert "swordfish" not in done.stdout + failed.stdout + failed.stderr
    assert "swordfish" not in repr(hosted.rows())


def test_the_password_may_come_from_the_shell(hosted, monkeypatch):
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    Table(hosted.location.replace(f":{PASSWORD}", "")).play("add Bo\nverify")


def test_another_storyteller_needs_only_the_documented_grants(hosted, server):
    guest = Table(hosted.location.replace("keeper", "ana"))
    with closing(connect(hosted.location)) as owner:
        owner.query(f"CREATE ROLE ana LOGIN PASSWORD '{PASSWORD}'")
        assert "permission denied" in failure(guest.location)
        schema = owner.schema
        owner.query(f"GRANT USAGE ON SCHEMA {schema} TO ana")
        owner.query(f"GRANT SELECT ON ALL TABLES IN SCHEMA {schema} TO ana")
        owner.query(f"REVOKE SELECT ON {schema}.dice_secrets FROM ana")
        hosted.ok("dice commit")
        guest.play("status\nverify --rules\nexport -o mine.jsonl\nbackup mine")
        assert "lacks the secret" in Table("mine").refused("dice reveal")
        assert "is read-only" in guest.refused("add Bo", 3)
        owner.query(f"GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO ana")
        owner.query(f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO ana")
        owner.query("UPDATE {schema}.woundbook SET format = 1")  # the guest must raise it
    guest.play("add Bo\nroll Bo 3\ndice reveal\ndice commit\nrebuild\nverify")


def drop_connections(server, name):
    with server.connect() as owner:
        end = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = %s"
        return len(owner.execute(end, [name]).fetchall())


@pytest.fixture
def visiting(hosted, server):
    """An open book, and the name of the role that only it uses."""
    role = f"visitor_{hosted.location.rpartition('=')[2]}"
    with server.connect() as owner:
        owner.execute(f"CREATE ROLE {role} LOGIN SUPERUSER PASSWORD '{PASSWORD}'")
    with Woundbook.open(hosted.location.replace("keeper", role)) as book:
        yield book, role


def test_a_connection_that_drops_before_or_during_a_command_is_made_again(
    hosted, server, visiting, monkeypatch
):
    book, role = visiting
    assert drop_connections(server, role) == 1
    assert book.record(Note(text="One.")).entry == 2
    dropped, save = [], Store.save

    def drop_and_save(*arguments):
        dropped.append(drop_connections(server, role))
        return save(*arguments)

    monkeypatch.setattr(Store, "save", drop_and_save)
    assert book.record(Note(text="Two.")).entry == 3
    assert (dropped, hosted.json("verify")["entries"]) == ([1], 3)


def test_a_server_that_is_away_is_a_clear_error_until_it_is_back(hosted, server, visiting):
    book, role = visiting
    with server.connect() as owner:
        owner.execute(f"ALTER ROLE {role} NOLOGIN")
        drop_connections(server, role)
        for use in (book.status, book.verify, lambda: book.record(Note(text="Anyone there?"))):
            with pytest.raises(Unavailable, match=r"not permitted to log in.*Check the server"):
                use()
        owner.execute(f"ALTER ROLE {role} LOGIN")
    assert book.record(Note(text="Back.")).entry == 2


def test_play_takes_keys_while_the_server_is_silent_and_goes_on_afterwards(hosted, server):
    hosted.ok("add Bo")
    terminal = Terminal(f"{hosted.location}&application_name=play&connect_timeout=60")
    with closing(terminal.process), server.connect() as owner:
        terminal.at_prompt()
        with server.silent():
            owner.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE application_name = 'play'"
            )
            time.sleep(2 * POLL_SECONDS)  # so that the board is waiting for a new connection
            terminal.press("bo 2\t").until(lambda: terminal.typed == "> bo 2")
        terminal.enter("b", "Bo takes 2 bashing")


def test_a_poolers_options_are_ignored_and_a_mistyped_one_is_refused(hosted):
    options = "pgbouncer=true&supa=base-pooler.x&connection_limit=1"
    Table(f"{hosted.location}&{options}").play("add Bo")
    assert "spelling" in failure(f"{hosted.location}&sslmod=require", code=2)


@pytest.mark.parametrize("line", ["", "rebuild", "status", "advance", "log -n", "run", "audit"])
def test_a_url_in_the_wrong_place_does_not_show_its_password(table, line):
    result = table.run(f"{line} postgresql://a:swordfish@127.0.0.1:1/games")
    assert (result.exit_code != 0, "swordfish" in result.output) == (True, False)


@pytest.mark.parametrize("connections", [1, 3])
def test_two_campaigns_behind_a_transaction_pooler_stay_apart(server, connections, frequent_caches):
    def write(tell, location, name):
        with Woundbook.open(location) as book:
            for _ in range(12):  # enough for snapshots, checkpoints and prepared statements
                tell(book.record(FreeRoll(character=name, pool=1)).receipt)

    with server.pooler(connections) as url, ExitStack() as stack:
        tables = {name: Table(f"{url}?campaign={name}{connections}") for name in ("Ana", "Bo")}
        for name, table in tables.items():
            table.play(f"init\nadd {name}")
        tables["Bo"].ok("run -", input="note ahead\n" * 5)
        writers = {
            name: stack.enter_context(child(write, table.location, name))[1]
            for name, table in tables.items()
        }
        for name, table in tables.items():
            kept = [f"--receipt={receipt}" for receipt in writers[name]]
            assert len(kept) == 12
            table.play("rebuild\nundo").ok(["verify", "--rules", *kept])
            assert [each["name"] for each in table.json("status")["characters"]] == [name]
        assert [table.json("status")["entry"] for table in tables.values()] == [15, 20]
        with psycopg.connect(url, autocommit=True) as next_client:
            left = "SELECT name FROM pg_settings WHERE source = 'session' AND name ~ 'path|timeout'"
            assert next_client.execute(left).fetchall() == []


def test_a_reader_gives_up_on_a_table_that_stays_locked(hosted, short_waits):
    with closing(connect(hosted.location)) as other:
        other.query("BEGIN")
        other.query("LOCK {schema}.stored_events")
        assert "Another program" in failure(hosted.location)
