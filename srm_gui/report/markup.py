"""Text as HTML. A user's text stays text; only the product's own symbols get their subscripts."""

import html
import re

from srm_gui.report.plain import printable

SYMBOL = re.compile(r"(?<!\w)(C_k|V_k|B_k|R_emp|η_B)(?!\w)")


def pieces(text: str) -> list[tuple[str, bool]]:
    """Runs of text, and whether each is a subscript."""
    found = []
    for at, part in enumerate(SYMBOL.split(printable(text))):
        found += [(part[0], False), (part[2:], True)] if at % 2 else [(part, False)]
    return found


def markup(text: str) -> str:
    return "".join(f"<sub>{part}</sub>" if low else html.escape(part) for part, low in pieces(text))
