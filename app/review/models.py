from typing import Any

from sqlmodel import Field, SQLModel

from app.db.columns import JsonText, table_of


class ReviewedGame(SQLModel, table=True):
    """A game whose costly moves, if it has any, are stored."""

    game_id: str = Field(foreign_key="game.id", ondelete="CASCADE", primary_key=True)


class CostlyMove(SQLModel, table=True):
    game_id: str = Field(foreign_key="game.id", ondelete="CASCADE", primary_key=True)
    t: int = Field(primary_key=True)
    pattern: str  # the same for moves that are alike
    cost: int
    better: dict[str, Any] = Field(sa_type=JsonText)  # an Advice


REVIEWED_GAME = table_of(ReviewedGame)
COSTLY_MOVE = table_of(CostlyMove)
