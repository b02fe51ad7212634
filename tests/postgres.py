"""A throwaway PostgreSQL on loopback, from the programs that are installed."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

_DEBIAN = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
PG_CTL = shutil.which("pg_ctl", path=os.pathsep.join([*_DEBIAN, os.environ["PATH"]]))
# PostgreSQL refuses to run as root.
USER = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp()), free_port()
        if USER:
            shutil.chown(self.folder, USER)
        self._control("init", "-o", "--no-sync -A trust -U postgres -E UTF8 --no-locale")
        self.start()
        self.sql("CREATE ROLE game LOGIN")  # with no powers, like an operator's
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c timezone=Asia/Tokyo"
        self._control("start", "-l", self.folder / "log", "-o", options)

    def crash(self):
        """With no checkpoint, so that it has to recover from its log."""
        self._control("stop", "-m", "immediate")

    def new_database(self):
        name = f"site_{uuid.uuid4().hex}"
        self.sql(f"CREATE DATABASE {name} OWNER game")
        return f"postgresql://game@127.0.0.1:{self.port}/{name}"

    def sql(self, statement):
        import psycopg

        address = {"host": "127.0.0.1", "port": self.port, "user": "postgres"}
        with psycopg.connect(autocommit=True, **address) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def _control(self, *arguments):
        command = [PG_CTL, "-s", "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=USER, cwd=self.folder, check=True)
