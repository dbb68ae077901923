"""A PostgreSQL cluster of the tests' own, on loopback."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

from tests.support.processes import free_port, until


class Postgres:
    @staticmethod
    def programs():
        """The folder of PostgreSQL's programs, or None."""
        found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
        return next((Path(each).resolve().parent for each in found if each), None)

    def __init__(self, within=None, *, durable=True):
        self.port, self.durable = free_port(), durable
        self.folder = Path(tempfile.mkdtemp(prefix="expacity-pg-", dir=within))
        self.user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    def __enter__(self):
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder}"
        if not self.durable:
            options += " -c fsync=off -c full_page_writes=off"
        self._run("pg_ctl", "start", "--wait", "-o", options, "-l", self.folder / "log")

    def stop(self):
        """Stop at once, as in a crash."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def is_ready(self):
        command = [self.programs() / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.run(command).returncode == 0

    @contextmanager
    def database(self, like=None):
        """The URL of a new database: empty, or a copy of the one whose URL is `like`."""
        name = f"test_{uuid.uuid4().hex}"
        template = like.rpartition("/")[2] if like else "template1"
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield self._url(name)
        self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    @contextmanager
    def read_only(self):
        """Refuse every write, as a standby does."""
        self._set("default_transaction_read_only", "on")
        try:
            yield
        finally:
            self._set("default_transaction_read_only", "off")

    def _set(self, name, value):
        self._execute(f"ALTER SYSTEM SET {name} = {value}")
        self._execute("SELECT pg_reload_conf()")
        until(lambda: self._execute(f"SHOW {name}") == (value,))

    def _url(self, name):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def _execute(self, statement):
        import psycopg

        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchone() if cursor.description else None

    def _run(self, program, *words):
        command = [self.programs() / program, "-D", self.folder / "data", *words]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)
