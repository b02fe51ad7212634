"""Markdown with $formulas$, for the project's own texts only: formulas are not escaped."""

from functools import cache
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


@cache
def _markdown() -> "MarkdownIt":
    from latex2mathml.converter import convert
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(latex: str, options: dict[str, Any]) -> str:
        return str(convert(latex, display="block" if options["display_mode"] else "inline"))

    return MarkdownIt("js-default").use(dollarmath_plugin, renderer=formula)


@cache
def blocks(text: str) -> Markup:
    return Markup(_markdown().render(text))


@cache
def inline(text: str) -> Markup:
    return Markup(_markdown().renderInline(text))
