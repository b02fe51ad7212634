from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from app.accounts import nicknames, service
from app.accounts.service import Identity
from app.errors import NotFound
from app.site import Site
from app.students.handing_over import hand_over
from app.web.context import Member, ThisSite, Visitor, arrive, remember
from app.web.rendering import full_address, qr_code, redirect, render

router = APIRouter()


@router.get("/me")
async def profile(request: Request, visitor: Visitor, saved: bool = False) -> Response:
    return render(request, "accounts/profile.html", saved=saved, longest=nicknames.LONGEST)


@router.post("/me/name")
async def rename(
    request: Request, site: ThisSite, visitor: Visitor, name: Annotated[str, Form()] = ""
) -> Response:
    name = nicknames.clean(name)
    player = visitor or await arrive(request)
    await service.rename(site, player.id, name)
    return redirect(request, "/me?saved=1")


@router.post("/me/link")
async def make_link(request: Request, site: ThisSite, player: Member) -> Response:
    link = full_address(request, f"/link/{await service.replace_token(site, player.id, 'link')}")
    return render(
        request, "accounts/profile.html", link=link, qr=qr_code(link), longest=nicknames.LONGEST
    )


@router.get("/link/{token}")
async def offer_link(request: Request, site: ThisSite, visitor: Visitor, token: str) -> Response:
    """Only asks: mail scanners open links, and nobody should be signed in unawares."""
    owner = await _owner_of_link(site, token)
    if visitor and visitor.id == owner.id:
        return redirect(request, "/")
    return render(request, "accounts/link.html", owner=owner)


@router.post("/link/{token}")
async def follow_link(
    request: Request,
    site: ThisSite,
    visitor: Visitor,
    token: str,
    bring: Annotated[bool, Form()] = False,
) -> Response:
    owner = await _owner_of_link(site, token)
    if bring and visitor:
        await hand_over(site, visitor.id, owner.id)
    remember(request, owner, await service.sign_in(site, owner.id))
    return redirect(request, "/courses" if owner.is_staff else "/")


async def _owner_of_link(site: Site, token: str) -> Identity:
    owner = await service.identify(site, token, "link")
    if owner is None:
        raise NotFound("This personal link is incomplete, or a newer one has replaced it.")
    return owner
