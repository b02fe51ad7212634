import os
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.server import PROJECT, Server


def test_a_wheel_serves_a_game_outside_the_checkout(tmp_path):
    hatchling = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(hatchling, cwd=PROJECT, check=True)
    [wheel], installed = tmp_path.glob("*.whl"), tmp_path / "installed"
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, installed], check=True)
    server = Server(tmp_path / "site")
    server.folder = installed
    with server, server.guest() as guest:
        assert guest.get("/static/play.js").is_success
        played = guest.post("/play/first-game/rounds", data={"t": 1, "x": 8, "y": -1}).text
        assert "Round 2" in played
    where = [sys.executable, "-c", "from app.settings import RESOURCES; print(RESOURCES, end='')"]
    resources = subprocess.check_output(where, cwd=installed, text=True)
    assert resources == os.fspath(installed / "app" / "_bundled")


@pytest.mark.parametrize("pins", ["requirements.txt", "requirements-dev.txt"])
def test_every_dependency_is_pinned(pins):
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["dev"] * ("dev" in pins)
    pinned = {Requirement(line).name for line in (PROJECT / pins).read_text().splitlines()}
    assert {canonicalize_name(Requirement(each).name) for each in wanted} <= pinned
