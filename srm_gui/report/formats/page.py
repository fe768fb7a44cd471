"""A report as one self-contained HTML file."""

import base64
import html
from collections.abc import Sequence

from srm_gui.report.content import Block, Figure, Sheet, Text
from srm_gui.report.drawing import pictures
from srm_gui.report.markup import markup

TAGS = {"title": "h1", "heading": "h2", "code": "pre"}
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1f2328; background: #fff; max-width: 760px;
       margin: 2.5em auto; padding: 0 1em; overflow-wrap: break-word }
h1 { font-size: 1.6em; line-height: 1.25; margin-bottom: 0 }
h2 { font-size: 1.25em; margin-top: 2em; border-bottom: 1px solid #d5d9de }
h3 { font-size: 1em; margin: 1.6em 0 .3em }
.lead { font-size: 1.4em; font-weight: 600; color: #0072b2; margin-bottom: .2em }
.note { color: #57606a; font-size: .9em; margin: .4em 0 }
.bullet { display: list-item; margin: .25em 0 .25em 1.3em }
.warning { border-left: 3px solid #d55e00; background: #fdf3ea; padding: .3em .7em }
.facts td { border: 0; padding: .15em 1.2em .15em 0; text-align: left; font-size: 1.1em; white-space: normal }
.facts td:nth-child(2) { font-weight: 600 }
.facts td:nth-child(3) { color: #57606a }
.facts { margin: .6em 0 }
@media print { .break { break-after: page } img, table { break-inside: avoid } }
pre { white-space: pre-wrap; background: #f3f5f7; padding: .7em }
img { width: 100%; margin-top: 1em }
.sheet { overflow-x: auto }
table { border-collapse: collapse; font-size: .9em; font-variant-numeric: tabular-nums }
th, td { padding: .2em .65em; text-align: right; white-space: nowrap; border-bottom: 1px solid #e6e9ec }
th { border-bottom: 1px solid #667080 }
.text { text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 7em }
.marked { background: #e3f0f8; font-weight: 600 }
"""


def render(blocks: Sequence[Block]) -> bytes:
    title = next(block.text for block in blocks if isinstance(block, Text))
    head = (
        '<meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f"<title>{html.escape(title)}</title><style>{STYLE}</style>"
    )
    body = "\n".join(map(_block, blocks))
    return f'<!DOCTYPE html>\n<html lang="en"><head>{head}</head><body>\n{body}\n</body></html>\n'.encode()


def _block(block: Block) -> str:
    if isinstance(block, Sheet):
        return _table(block)
    if isinstance(block, Figure):
        # Thousands of points are far smaller as pixels than as shapes.
        crowded = sum(len(series.x) for panel in block.panels for series in panel.series) > 1500
        kind, draw = ("png", pictures.png) if crowded else ("svg+xml", pictures.svg)
        content = base64.b64encode(draw(block, block.size())).decode()
        return f'<img alt="{html.escape(block.title)}" src="data:image/{kind};base64,{content}">'
    tag = TAGS.get(block.style, "p")
    text = html.escape(block.text) if block.style == "code" else markup(block.text)
    return f'<{tag} class="{block.style}">{text}</{tag}>'


def _table(sheet: Sheet) -> str:
    kinds = [' class="text"' if sheet.is_text(at) else "" for at in range(len(sheet.fields))]
    head = "".join(
        f'<th{kind} title="{html.escape(field.tip)}">{markup(field.name)}</th>'
        for kind, field in zip(kinds, sheet.fields, strict=True)
    )
    rows = "\n".join(
        ('<tr class="marked">' if at == sheet.marked else "<tr>")
        + "".join(f"<td{kind}>{markup(cell)}</td>" for kind, cell in zip(kinds, row, strict=True))
        + "</tr>"
        for at, row in enumerate(sheet.texts())
    )
    note = _block(Text(sheet.note, "note")) if sheet.note else ""
    if not sheet.headed:
        return f'<table class="facts">{rows}</table>{note}'
    return f'<h3>{markup(sheet.title)}</h3><div class="sheet"><table><tr>{head}</tr>\n{rows}</table></div>{note}'
