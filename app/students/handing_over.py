"""When a guest turns out to be someone who has a player already."""

from app.datasets import service as uploads
from app.play import history, spoilers
from app.site import Site


async def hand_over(site: Site, giver_id: int, taker_id: int) -> None:
    """Their own games and uploads move, and so does the mark of the solutions they have seen."""
    await spoilers.hand_over(site, giver_id, taker_id)
    await history.hand_over_own_games(site, giver_id, taker_id)
    await uploads.hand_over(site, giver_id, taker_id)
