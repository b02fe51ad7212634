from fastapi import APIRouter, Request, Response

from app.engine.errors import Invalid
from app.own_data import service
from app.web.context import Member, ThisSite, remember
from app.web.downloads import download
from app.web.fields import Tick
from app.web.rendering import redirect

router = APIRouter()


@router.get("/me/data")
async def download_own_data(site: ThisSite, player: Member) -> Response:
    return download(service.download(site, player), "application/json", "mistakebound.json")


@router.post("/me/delete")
async def delete_own_data(
    request: Request, site: ThisSite, player: Member, sure: Tick = False
) -> Response:
    if not sure:
        raise Invalid("Tick the box to confirm. Deleting cannot be undone.")
    await service.delete(site, player)
    remember(request, None)
    return redirect(request, "/")
