"""A real, throwaway PostgreSQL server and pooler on loopback, one for each test process."""

import atexit
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path

import psycopg

from tests.table import lacking

PASSWORD = "hunter2-swordfish"


class Server:
    def __init__(self, programs):
        self.programs, self.campaigns = programs, count(1)
        # PostgreSQL will not run as root, and nobody else can reach root's test folders.
        self.user = "nobody" if os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="woundbook-"))
        (self.folder / "password").write_text(PASSWORD)
        if self.user:
            shutil.chown(self.folder, self.user)
            shutil.chown(self.folder / "password", self.user)

    def start(self):
        self._run("initdb -D data -U keeper -A password --pwfile password -E UTF8 --no-locale -N")
        self.port = free_port()
        with (self.folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(
                f"listen_addresses = '127.0.0.1'\nport = {self.port}\n"
                "unix_socket_directories = ''\nfsync = off\n"
            )
        self._run("pg_ctl -D data -l log -w start")

    def stop(self):
        if (self.folder / "data" / "postmaster.pid").exists():
            self._run("pg_ctl -D data -m immediate -w stop")
        shutil.rmtree(self.folder)

    def _run(self, line):
        program, *words = line.split()
        done = subprocess.run(
            [self.programs / program, *words],
            cwd=self.folder,
            user=self.user,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr

    @contextmanager
    def silent(self):
        """New connections get no answer."""
        pid = int((self.folder / "data" / "postmaster.pid").read_text().split()[0])
        os.kill(pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(pid, signal.SIGCONT)

    @contextmanager
    def pooler(self, connections):
        """Runs PgBouncer in transaction mode, with so many server connections. Gives its URL."""
        program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
        if program is None:
            lacking("PgBouncer")
        port = free_port()
        (self.folder / "users").write_text(f'"keeper" "{PASSWORD}"\n')
        (self.folder / "pooler.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={self.port}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = plain\nauth_file = users\npool_mode = transaction\n"
            f"default_pool_size = {connections}\nserver_round_robin = 1\n"
        )
        with subprocess.Popen(
            [program, "-q", "pooler.ini"], cwd=self.folder, user=self.user
        ) as run:
            try:
                while not _listens(port):
                    assert run.poll() is None, "PgBouncer did not start"
                    time.sleep(0.02)
                yield self.url().replace(f":{self.port}/", f":{port}/")
            finally:
                run.kill()

    def url(self, database="postgres", user="keeper", password=PASSWORD):
        return f"postgresql://{user}:{password}@127.0.0.1:{self.port}/{database}"

    def connect(self, database="postgres"):
        return psycopg.connect(self.url(database), autocommit=True)

    def new_campaign(self):
        """The URL of a campaign that is not there yet."""
        return f"{self.url()}?campaign=test{next(self.campaigns)}"


@cache
def server():
    on_path = filter(None, [shutil.which("initdb")])
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    initdb = next(iter([*on_path, *debian]), None)
    if initdb is None:
        lacking("PostgreSQL")
    started = Server(Path(initdb).resolve().parent)
    atexit.register(started.stop)
    started.start()
    return started


def _listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]
