"""The class list, for staff."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import TypeAdapter, ValidationError

from app.courses.routing import PAGES, Instructor, Staff, go, show
from app.engine.errors import Invalid
from app.students import claims, entries, service
from app.students.entries import PAGE
from app.students.service import Edit
from app.tables.writing import CSV_TYPE
from app.web.context import ThisSite
from app.web.downloads import download
from app.web.fields import MOST_ROWS, RowId
from app.web.rendering import full_address

router = APIRouter(prefix=PAGES)
CLAIMS_SHOWN = 500
MERGE_CHOICES = 10


@router.get("/students")
async def list_students(
    request: Request,
    site: ThisSite,
    place: Staff,
    q: str = "",
    removed: bool = False,
    imported: int | None = None,
    page: Annotated[int, Query(ge=1)] = 1,
) -> Response:
    listed = await entries.of_course(site, place.course.id)
    found = entries.search((each for each in listed if each.removed == removed), q)
    waiting = claims.waiting(listed)
    return show(
        request,
        place,
        "students/list.html",
        students=sorted(found, key=entries.by_name)[(page - 1) * PAGE : page * PAGE],
        found=len(found),
        listed=listed,
        claims=waiting[:CLAIMS_SHOWN],
        waiting=len(waiting),
        query={"q": q, "removed": removed, "page": page},
        per_page=PAGE,
        imported=imported,
    )


@router.get("/links.csv")
async def download_links(request: Request, site: ThisSite, place: Instructor) -> Response:
    listed = await entries.of_course(site, place.course.id)
    links = service.links_csv(listed, full_address(request, ""))
    return download(links, CSV_TYPE, f"{place.course.title} links.csv")


@router.post("/claims")
async def decide_claims(request: Request, site: ThisSite, place: Staff) -> Response:
    """The form's fields are named by the entries that claim."""
    form = {name: value for name, value in (await request.form()).items() if value}
    try:
        decisions = TypeAdapter(claims.Decisions).validate_python(form)
    except ValidationError:
        raise Invalid("The form does not say which claims to approve. Reload it.") from None
    await claims.decide(site, place.course.id, decisions)
    return go(request, place, "/students")


@router.post("/students/{entry_id}")
async def edit_student(request: Request, site: ThisSite, place: Staff, entry_id: RowId) -> Response:
    """Read by hand, since an empty field must clear its detail rather than count as left out."""
    try:
        wanted = Edit.model_validate(dict(await request.form()))
    except ValidationError:
        raise Invalid("The form is not a student's. Reload it.") from None
    await service.edit(site, place.course.id, entry_id, wanted)
    return go(request, place, f"/students/{entry_id}")


@router.post("/students/{entry_id}/link")
async def issue_student_link(
    request: Request, site: ThisSite, place: Staff, entry_id: RowId
) -> Response:
    await service.renew_link(site, place.course.id, entry_id)
    return go(request, place, f"/students/{entry_id}")


@router.get("/students/{entry_id}/merge")
async def offer_merge(
    request: Request, site: ThisSite, place: Staff, entry_id: RowId, q: str | None = None
) -> Response:
    entry = await entries.find(site, place.course.id, entry_id)
    q = entry.label if q is None else q
    others = (e for e in await entries.of_course(site, place.course.id) if e.id != entry_id)
    found = entries.search(others, q)[:MERGE_CHOICES]
    return show(request, place, "students/merge.html", entry=entry, found=found, q=q)


@router.post("/students/{entry_id}/merge")
async def merge_into_student(
    request: Request,
    site: ThisSite,
    place: Staff,
    entry_id: RowId,
    other: Annotated[int, Form(ge=1, le=MOST_ROWS)],
) -> Response:
    merged = await service.merge(site, place.course.id, entry_id, other)
    return go(request, place, f"/students/{merged.id}")


@router.post("/students/{entry_id}/delete")
async def delete_removed_student(
    request: Request, site: ThisSite, place: Instructor, entry_id: RowId
) -> Response:
    await service.delete(site, place.course.id, entry_id)
    return go(request, place, "/students")
