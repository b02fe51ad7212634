"""The OpenAPI document, and its reference page, which needs no script and no internet."""

from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response

from app.play import shapes
from app.web.context import Visitor
from app.web.errors import STATUSES
from app.web.rendering import render
from app.web.replies import Problem

router = APIRouter()


def document_problems(app: FastAPI) -> None:
    """Routes only name the schemas of problems, classes and moves, so this adds them."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        document = generate()
        schemas = document["components"]["schemas"]
        if "Problem" not in schemas:
            schemas["Problem"] = Problem.model_json_schema()
            schemas["Problem"]["properties"]["code"]["enum"] = list(STATUSES)
            shapes.fill_in(document)
        return document

    app.openapi = openapi  # type: ignore[method-assign]


@router.get("/docs")
async def reference(request: Request, visitor: Visitor) -> Response:
    document = request.app.openapi()
    sections: dict[str, list[dict[str, Any]]] = {}
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            entry = {"path": path, "method": method.upper(), **operation}
            sections.setdefault(operation["tags"][0], []).append(entry)
    return render(request, "reference.html", document=document, sections=sections)
