"""Runs bots as their authors do."""

import subprocess
import sys

from tests.server import COMMAND, PROJECT

EXAMPLES = PROJECT / "examples"


def new_token(server, name="Test bot"):
    with server.api() as anonymous:
        return anonymous.post("/players", json={"name": name}).json()["token"]


def run(*command, cwd=PROJECT, succeeds=True):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=120)
    assert (done.returncode == 0) == succeeds, done.stderr
    return done.stdout if succeeds else done.stderr


def bot_run(*arguments, **options):
    return run(*COMMAND, "bot", "run", *arguments, **options)


def bare_python(file, *arguments):
    """The command for a Python with no packages at all."""
    return [sys.executable, "-I", "-S", file, *arguments]


def download_starter(server, folder):
    with server.guest() as browser:
        (folder / "starter.py").write_bytes(browser.get("/bots/starter.py").content)
    return folder / "starter.py"
