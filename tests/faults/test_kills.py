"""The long run is `python3 run.py test tests/faults/test_kills.py --kills 100 -n0 -s`."""

import time
from random import Random

from tests.faults.load import Load


def kill_under_load(server, load, kills):
    rng = Random(kills)
    with load.running():
        for _ in range(kills):
            time.sleep(rng.uniform(0, 0.4))
            server.kill()
            server.start()
            load.await_progress()
    load.check()


def test_a_killed_server_has_all_that_it_acknowledged_and_nothing_twice(own_server, pytestconfig):
    load, kills = Load(own_server), pytestconfig.getoption("kills")
    kill_under_load(own_server, load, kills)
    games = {game_id for player in load.players for game_id in player.games}
    assert {game_id for (game_id,) in own_server.sql("SELECT id FROM game")} == games
    assert own_server.sql("PRAGMA integrity_check") == [("ok",)]
    assert own_server.sql("PRAGMA foreign_key_check") == []
    print(f"{kills} kills: {dict(load.acknowledged)}")
