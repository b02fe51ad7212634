"""Fragments that a lesson loads. None of them touches a game."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from app.engine.classes.features import EMAILS, Features
from app.engine.reading import wholes
from app.errors import NotFound
from app.exhibits.charts import CHARTS
from app.exhibits.resolution import MOST_BITS, ladder
from app.figures.boards import board_for
from app.figures.typed import typed_list
from app.levels.catalog import find_level
from app.web.rendering import render

router = APIRouter(prefix="/exhibits")


@router.get("/trials")
async def try_weights(request: Request, labels: str) -> Response:
    hypotheses = Features()
    board = board_for(hypotheses)
    typed = board.read_answer(request.query_params.getlist("prediction"))
    return render(
        request,
        "exhibits/trials.html",
        board=board,
        labels=wholes(typed_list(labels), "labels", -1, 1, len(EMAILS)),
        weights=hypotheses.read_prediction(typed),
    )


@router.get("/resolution")
async def turn_resolution(
    request: Request, bits: Annotated[int, Query(ge=1, le=MOST_BITS)] = 3
) -> Response:
    r = 2**bits - 1
    return render(
        request, "exhibits/resolution.html", bits=bits, most_bits=MOST_BITS, r=r, spans=ladder(r)
    )


@router.get("/{name}")
async def show_chart(request: Request, name: str, level: str) -> Response:
    found = find_level(level)
    if found.exhibit != name or name not in CHARTS:
        raise NotFound("That level has no such chart.")
    return render(request, "exhibits/chart.html", chart=CHARTS[name](found))
