"""Small pieces of HTML that the games and the player share. All text is escaped here."""

from html import escape


def stat(name: str, value: object) -> str:
    text = f"{value:,}" if isinstance(value, int) else str(value)
    return f'<span class="gk-stat">{escape(name)} <b>{escape(text)}</b></span>'


def table_html(headings: list[str], rows: list[list[str]]) -> str:
    head = "".join(f"<th>{escape(heading)}</th>" for heading in headings)
    body = "".join("<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<table class="gk-table"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
