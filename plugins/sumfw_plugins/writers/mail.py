"""HTML for a mail program, which may drop a style sheet and cannot open a `<details>`."""

import re
from html import escape

from sumfw.toolkit.display import rendered

_SERIF = "font-family:Georgia,serif"
_STYLES = {
    "h1": f"margin:0 0 4px;{_SERIF};font-size:28px;line-height:1.2",
    "h2": f"margin:28px 0 8px;border-bottom:1px solid #bbb;{_SERIF};font-size:21px;line-height:1.3",
    "h3": f"margin:20px 0 4px;{_SERIF};font-size:18px;line-height:1.3",
    "h4": "margin:16px 0 4px;font-size:15px",
    "p": "margin:6px 0;font-size:14px",
    "ul": "margin:6px 0;padding:0 22px",
    "li": f"margin:0 0 6px;{_SERIF};font-size:16px",
    "a": "color:#0f5f73;text-decoration:none",
    "blockquote": "margin:16px 0;padding:4px 12px;border-left:4px solid #c9861a",
}
_COLUMN = (
    "max-width:640px;margin:0 auto;padding:12px;font-family:Helvetica,Arial,sans-serif;"
    "line-height:1.5;overflow-wrap:break-word"
)


def mail_page(markdown: str, title: str) -> str:
    """A page with each style on its own element. The mail program chooses light or dark."""
    # Only the renderer's own tags are found, since it escapes each < of the text.
    body = re.sub(
        rf"<({'|'.join(_STYLES)})\b",
        lambda tag: f'{tag[0]} dir="auto" style="{_STYLES[tag[1]]}"',
        rendered(markdown),
    )
    return (
        '<!doctype html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(title)}</title>\n</head>\n<body>\n<div style="{_COLUMN}">\n{body}</div>\n'
        "</body>\n</html>"
    )
