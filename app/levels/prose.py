"""Markdown with $formulas$, for the project's own texts only: formulas are not escaped."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# A browser turns a lone letter into a character that only maths fonts have. See site.css.
LETTER = re.compile(r"<mi>(?=(?:[A-Za-z]|&#x003[B-D]\w;)</mi>)")
# Left to itself, it also spaces a bar like a plus sign.
BAR = re.compile(r"<mo[^>]*>(?=&#x0(?:007C|2016);</mo>)")


def read_file(path: Path, body: str) -> dict[str, Any]:
    """The TOML between two +++ lines, with an id, and under the key `body` the Markdown after."""
    _, front, text = path.read_text(encoding="utf-8").split("+++\n", 2)
    # The number in a file's name only sets the order.
    return tomllib.loads(front) | {"id": path.stem.partition("-")[2], body: text}


@cache
def _markdown() -> "MarkdownIt":
    from latex2mathml.converter import convert
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    def formula(latex: str, options: dict[str, Any]) -> str:
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
        mathml = LETTER.sub('<mi class="letter">', mathml)
        return BAR.sub('<mo stretchy="false" lspace="0" rspace="0">', mathml)

    return MarkdownIt("js-default").use(dollarmath_plugin, renderer=formula)


@cache
def blocks(text: str) -> Markup:
    return Markup(_markdown().render(text))


@cache
def inline(text: str) -> Markup:
    return Markup(_markdown().renderInline(text))
