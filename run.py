"""Sets up .venv with the pinned dependencies, then runs Mistake Bound. Needs only Python.

python3 run.py [serve options]     serve the site
python3 run.py test [arguments]    run the tests
python3 run.py COMMAND ...         any other `mistakebound` command
"""

from __future__ import annotations

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

OLDEST_PYTHON = (3, 11)
PROJECT = Path(__file__).resolve().parent
VENV = PROJECT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")


def install(pins: str) -> None:
    """Does nothing if these pins are what the environment last got."""
    recipe = (PROJECT / pins).read_bytes() + (PROJECT / "pyproject.toml").read_bytes()
    fingerprint = hashlib.sha256(recipe + bytes(PROJECT) + sys.version.encode()).hexdigest()
    stamp = VENV / f"{pins}.installed"
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    print(f"Installing {pins} into {VENV}. This takes a minute, once.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    if subprocess.call([*pip, "-r", pins, "-e", "."], cwd=PROJECT, stdout=sys.stderr):
        sys.exit("The install failed, for the reason above. Run this again to retry.")
    stamp.write_text(fingerprint)


def installed_browser() -> str | None:
    """The headless shell comes first: it opens a page at a fraction of the whole browser's cost."""
    names = "chromium-headless-shell", "chromium", "chromium-browser"
    return next(filter(None, map(shutil.which, names)), None)


def become(command: list[str]) -> None:
    """Hand this process over, so that a signal sent to it reaches the server."""
    if os.name == "nt":  # exec there returns to the shell at once
        signal.signal(signal.SIGINT, lambda *_: None)  # else Ctrl+C kills the server as it stops
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"Mistake Bound needs Python 3.11 or newer, not {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        install("requirements-dev.txt")
        if not installed_browser():
            subprocess.check_call([PYTHON, "-m", "playwright", "install", "chromium"])
        os.chdir(PROJECT)
        become([PYTHON, "-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", *arguments[1:]])
    install("requirements.txt")
    named = arguments and not arguments[0].startswith("-")
    become([str(SCRIPTS / "mistakebound"), *([] if named else ["serve"]), *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
