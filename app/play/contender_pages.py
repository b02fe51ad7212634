from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.engine.protocols import Cost
from app.play import history
from app.play.contenders import runs_of
from app.web.context import ThisSite, Visitor
from app.web.rendering import render

router = APIRouter()


@router.get("/games/{game_id}/contenders")
async def show_contenders(
    request: Request,
    site: ThisSite,
    visitor: Visitor,
    game_id: str,
    t: Annotated[int | None, Query(ge=1)] = None,
) -> Response:
    """A part of the end screen. Without `t`, it comes with its scrubber."""
    game = await history.watchable(site, visitor, game_id)

    def draw() -> Response:
        shown = runs_of(game.position, t)
        return render(request, "play/contenders.html", shown=shown, game=game, whole=t is None)

    return await site.compute.run(Cost.ARRAYS, draw)
