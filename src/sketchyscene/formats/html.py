"""Reports as single HTML files, which run no script and fetch nothing."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path

from sketchyscene.formats.atomic import write_bytes

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff; max-width: 72rem; margin: 2rem auto;
  padding: 0 1rem }
h2 { margin-top: 2.2rem } p { color: #555; max-width: 48rem } section { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #e4e6e9; white-space: nowrap }
th:first-child { text-align: left } tbody th { font-weight: 400 }
.row { display: flex; flex-wrap: wrap; gap: 0 2rem }
figure { margin: 0 0 1rem; flex: 1 1 18rem; max-width: 30rem } figure > * { width: 100% }
figure img { border: 1px solid #e4e6e9 } figcaption { color: #555; font-size: 13px }
"""


def data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{b64encode(data).decode()}"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Of plain text. Each row's first cell is its heading."""
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(
        f"<tr><th>{escape(first)}</th>{''.join(f'<td>{escape(cell)}</td>' for cell in rest)}</tr>"
        for first, *rest in rows
    )
    return f"<section><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></section>"


def write_page(path: Path, title: str, body: str, style: str = "") -> None:
    """`title` is text, and `body` is HTML."""
    policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
    page = (
        '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        f"<title>{escape(title)}</title><style>{_STYLE}{style}</style><h1>{escape(title)}</h1>{body}</html>\n"
    )
    write_bytes(path, page.encode(errors="replace"))
