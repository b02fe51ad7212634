"""How a duel stands, in words."""

from app.db.database import AnyRow


def verdict(duel: AnyRow, game_id: str, challenging: bool) -> str:
    """For a player, at the end of one of its games."""
    if not duel.accepted:
        return "The challenge is closed"
    if duel.second_id and game_id == duel.first_id:
        return "Half time"
    if duel.winner is None:
        return "A draw" if duel.is_match else "The game is over"
    return "You win" if (duel.winner == "challenger") == challenging else "You lose"
