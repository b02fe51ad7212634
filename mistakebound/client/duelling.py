"""Duels: play one by its code, or wait for whoever challenges."""

import threading
import traceback
from contextlib import closing, suppress

from mistakebound.client.connection import Json, Refused, Site, Unreachable, tell
from mistakebound.client.playing import Bot, resume

WAIT_SECONDS = 300


def play_duel(site: Site, bot: Bot, code: str) -> Json:
    """Accept a duel unless it is your own, and play its games. Returns the finished duel."""
    path, played = f"/duels/{code}", 0
    duel = site.request("GET", path)
    try:
        site.request("GET", f"/games/{duel['games'][0]}")
    except Refused:  # no seat in it yet
        site.request("POST", f"{path}/accept")
    while played < len(duel["games"]):
        resume(site, bot, site.request("GET", f"/games/{duel['games'][played]}"))
        duel, played = site.request("GET", path), played + 1
    if winner := duel.get(duel["winner"]):  # none after a draw, or if they have left the site
        print(f"{winner['name']} wins. {site.address(path)}", flush=True)
    return duel


def wait_for_duels(site: Site, bot: Bot) -> None:
    """Be listed as online, and play each challenge in a thread of its own, until interrupted."""
    threads: dict[str, threading.Thread] = {}
    offer = {"roles": bot.roles, "kinds": list(bot.kinds)}
    site.request("POST", "/waiting", offer)
    tell(f"Waiting for challenges at {site.address('/duels')}. Ctrl+C stops.")
    while True:
        threads = {code: thread for code, thread in threads.items() if thread.is_alive()}
        asked = {**offer, "playing": list(threads), "wait": WAIT_SECONDS}
        for code in site.request("POST", "/waiting", asked)["codes"]:
            arguments = (site.another(), bot, code)
            threads[code] = threading.Thread(target=_answer, args=arguments, daemon=True)
            threads[code].start()


def _answer(site: Site, bot: Bot, code: str) -> None:
    """A bot that fails resigns, rather than keep the other player waiting for the clock."""
    with closing(site):
        try:
            play_duel(site, bot, code)
        except Exception:
            tell(f"{traceback.format_exc()}Resigning the duel {code}.")
            with suppress(Refused, Unreachable):
                while (duel := site.request("GET", f"/duels/{code}"))["status"] == "playing":
                    site.request("POST", f"/games/{duel['games'][-1]}/finish")
