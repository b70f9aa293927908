"""Tables for terminals and notebooks. What users wrote stays text in both."""

from collections.abc import Iterable, Sequence
from html import escape

Row = Sequence[object]

# More would make a notebook slow to draw, and nobody reads them.
MOST_ROWS = 100


def one_line(value: object) -> str:
    """`value` with its line breaks and terminal controls spelled out."""
    text = "" if value is None else str(value)
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def text_table(headings: Row, rows: Iterable[Row]) -> str:
    cells = [[one_line(cell) for cell in row] for row in [headings, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def html_table(headings: Row, rows: Sequence[Row], caption: str = "") -> str:
    def line(tag: str, row: Row) -> str:
        style = "text-align: left; white-space: pre-wrap"
        cells = (f'<{tag} style="{style}">{_html(cell)}</{tag}>' for cell in row)
        return f"<tr>{''.join(cells)}</tr>"

    if len(rows) > MOST_ROWS:
        caption = f"{caption} (the first {MOST_ROWS} of {len(rows)})".lstrip()
    body = "".join(line("td", row) for row in rows[:MOST_ROWS])
    # These classes keep a notebook from reading text between two dollar signs as a formula.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{_html(caption)}</caption>'
        f"<thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>"
    )


def html_text(text: str) -> str:
    return f'<pre style="white-space: pre-wrap">{_html(text)}</pre>'


def _html(value: object) -> str:
    return "" if value is None else escape(str(value))
