"""A real server in a process of its own, and clients for it."""

import os
import queue
import re
import ssl
import subprocess
import sys
import threading
import uuid
from functools import cache, cached_property
from pathlib import Path

import httpx2
import sqlalchemy as sa

PROJECT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "app"]
START_SECONDS = 90
TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # made once: it trusts only the tests' own proxy
CLIENT = {"timeout": START_SECONDS, "trust_env": False, "verify": TLS}
PASSWORD = "halving the experts"
# What Python prints in a worker whose server was killed just as it started that worker.
ORPHANED = re.compile(
    r"Traceback .*\n(?: .*\n)*? .* in spawn_main\n(?: .*\n)*"
    r"(?:EOFError|FileNotFoundError|_pickle.UnpicklingError)"
)


@cache
def _database_for(postgres, data):
    return postgres.new_database()


class Clients:
    """For whatever has a `url` and an `owner_token`."""

    def guest(self):
        """A client for pages, which keeps its cookie and follows redirects."""
        return httpx2.Client(base_url=self.url, follow_redirects=True, **CLIENT)

    def api(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        base = f"{self.url}/api/v1"
        return httpx2.Client(base_url=base, headers=headers, **CLIENT)

    def bot(self, name="Test bot"):
        """An API client with a new player's token."""
        with self.api() as anonymous:
            return self.api(anonymous.post("/players", json={"name": name}).json()["token"])

    def instructor(self, username=None):
        """A client for pages, signed in as a new instructor."""
        with self.api(self.owner_token) as owner:
            return self.accept(owner.post("/invitations").json()["link"], username)

    def accept(self, invitation, username=None):
        client = self.guest()
        form = {"name": "Prof. Ada", "username": username or uuid.uuid4().hex, "password": PASSWORD}
        assert client.post(invitation, data=form, follow_redirects=False).status_code == 303
        return client

    def api_of(self, staff):
        """An API client for the member of staff whose page client this is."""
        return self.api(re.search(r'value="(\w{40})"', staff.post("/account/token").text)[1])

    def cookies_of(self, client):
        """`open_page(server, path, storage_state=server.cookies_of(client))` is that player."""
        cookie = {"name": "mistakebound", "value": client.cookies["mistakebound"]}
        return {"cookies": [cookie | {"domain": "game.test", "path": "/"}]}


class Server(Clients):
    DATABASE = "MISTAKEBOUND_DATABASE_URL"
    program = COMMAND
    folder = PROJECT  # where the program is
    postgres = None  # with --postgresql, where each data folder gets a database of its own

    def __init__(self, data, *options, **environment):
        if self.postgres and self.DATABASE not in environment:
            environment[self.DATABASE] = _database_for(self.postgres, str(data))
        self.data, self.options, self.environment = data, options, environment
        self.port = 0
        self.output = []

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        output = "".join(self.output)
        assert "Traceback" not in ORPHANED.sub("", output), output

    def start(self):
        """After `kill`, it comes back on the same port."""
        self.process = subprocess.Popen(
            [*self.program, "serve", "--port", str(self.port), "--data", self.data, *self.options],
            cwd=self.folder,
            env=os.environ | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        ports = queue.SimpleQueue()
        self._collector = threading.Thread(target=self._collect, args=(self.process, ports))
        self._collector.daemon = True
        self._collector.start()
        self.port = ports.get(timeout=START_SECONDS)
        assert self.port, "".join(self.output)
        self.url = f"http://127.0.0.1:{self.port}"
        self.classroom_url = f"http://game.test:{self.port}"
        httpx2.get(f"{self.url}/healthz", **CLIENT).raise_for_status()

    def _collect(self, process, ports):
        with process.stdout:
            for line in process.stdout:
                self.output.append(line)
                if found := re.match(r"Mistake Bound is at http://.*:(\d+)", line):
                    ports.put(int(found[1]))
        ports.put(None)

    def stop(self):
        self.process.terminate()
        self.process.wait()
        self._collector.join()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def command(self, *arguments, **options):
        """Run a `mistakebound` command on this site's data."""
        return subprocess.run(
            [*self.program, *arguments, "--data", self.data],
            cwd=self.folder,
            env=os.environ | self.environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            **options,
        )

    @property
    def database_url(self):
        url = self.environment.get(self.DATABASE, "").replace(":", "+psycopg:", 1)
        return url or f"sqlite:///{self.data}/mistakebound.db"

    def sql(self, statement):
        """Run a Core statement or SQL text on the site's database, behind the server's back."""
        engine = sa.create_engine(self.database_url, poolclass=sa.NullPool)
        with engine.begin() as connection:
            result = connection.execute(sa.text(statement) if type(statement) is str else statement)
            return result.all() if result.returns_rows else []

    @cached_property
    def owner_token(self):
        return self.command("owner-token", check=True).stdout.strip()
