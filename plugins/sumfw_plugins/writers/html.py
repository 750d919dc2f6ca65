"""One self-contained page, in which each sentence opens in its source; or a page for mail."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import groupby
from typing import TextIO

import attrs
import jinja2

import sumfw
from sumfw.toolkit.display import counted, rendered
from sumfw.toolkit.edits import Piece, pieces
from sumfw.toolkit.text import printable
from sumfw.toolkit.types import Result

from .layout import Report, lay_out
from .markdown import Markdown
from .tree import EDITS, PASSAGES, Node, find_place, walk

_AROUND = 700  # Characters of the source on each side of a sentence, so a book makes a small page.
_CONTENTS = 3  # The fewest stories that get a list of contents.

_SERIF = "font-family:Georgia,serif"
_MAIL_STYLES = {
    "h1": f"margin:0 0 4px;{_SERIF};font-size:28px;line-height:1.2",
    "h2": f"margin:28px 0 8px;border-bottom:1px solid #bbb;{_SERIF};font-size:21px;line-height:1.3",
    "h3": f"margin:20px 0 4px;{_SERIF};font-size:18px;line-height:1.3",
    "h4": "margin:16px 0 4px;font-size:15px",
    "p": "margin:6px 0;font-size:14px",
    "ul": "margin:6px 0;padding:0 22px",
    "li": f"margin:0 0 6px;{_SERIF};font-size:16px",
    "a": "color:#0f5f73;text-decoration:none",
    "pre": "margin:6px 0;padding:8px;border:1px solid #bbb;white-space:pre-wrap;font-size:13px",
    "blockquote": "margin:16px 0;padding:4px 12px;border-left:4px solid #c9861a",
}
_MAIL_COLUMN = (
    "max-width:640px;margin:0 auto;padding:12px;font-family:Helvetica,Arial,sans-serif;"
    "line-height:1.5;overflow-wrap:break-word"
)


@attrs.frozen
class Html:
    """Write one page that needs no script and makes no request, in light or dark."""

    mail: bool = sumfw.option(False, "Write a plainer page, which mail programs can show.")

    def write(self, result: Result, out: TextIO) -> None:
        report = lay_out(result)
        print(printable(_render_mail(report) if self.mail else _render_page(report)), file=out)


def _render_page(report: Report) -> str:
    nodes = [*walk(report.body)]
    stories = [node for node in nodes if node.kind == "part" and node.summary.documents]
    anchors = {id(story): f"story-{number}" for number, story in enumerate(stories, 1)}
    return _load_template().render(
        report=report,
        anchors=anchors if len(stories) >= _CONTENTS else {},
        contents=[(name, [*run]) for name, run in groupby(stories, lambda s: s.summary.section)],
        extent=_describe_extent(nodes),
        opens=any(node.kind in ("sentences", "edits") for node in nodes),
        text="".join(pick.text for node in nodes for pick in node.picks),
    )


def _render_mail(report: Report) -> str:
    """Return a page with no style sheet and no `<details>`, which mail programs may drop."""
    # Only the renderer's own tags are found, since it escapes each < of the text.
    body = re.sub(
        rf"<({'|'.join(_MAIL_STYLES)})\b",
        lambda tag: f'{tag[0]} dir="auto" style="{_MAIL_STYLES[tag[1]]}"',
        rendered(Markdown().render_report(report)),
    )
    return (
        '<!doctype html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(report.title)}</title>\n</head>\n"
        f'<body>\n<div style="{_MAIL_COLUMN}">\n{body}</div>\n</body>\n</html>'
    )


@cache
def _load_template() -> jinja2.Template:
    """Return the page's template. Compiling it takes far longer than filling it."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("sumfw_plugins.writers"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(
        PASSAGES=PASSAGES,
        direction=_find_direction,
        find_place=find_place,
        id=id,
        mark_changes=_mark_changes,
        pieces=pieces,
        quote_source=_quote_source,
    )
    return templates.get_template("page.html")


def _describe_extent(nodes: Sequence[Node]) -> str:
    """Return how much the page shows."""
    if sizes := [len(node.summary.documents) for node in nodes if node.summary.documents]:
        stories = f"{len(sizes):,} {'story' if len(sizes) == 1 else 'stories'}"
        return f"{stories} from {counted(sum(sizes), 'article')}"
    if edits := Counter(node.kind for node in nodes if node.kind in EDITS):
        return ", ".join(f"{count:,} {kind}" for kind, count in sorted(edits.items()))
    picks = [pick for node in nodes for pick in node.picks]
    sources = counted(len({pick.document for pick in picks}), "source")
    changed = sum(pick.was is not None for pick in picks)
    facts = f", with {counted(changed, 'changed fact')}" if changed else ""
    return f"{counted(len(picks), 'sentence')} from {sources}{facts}" if picks else ""


def _mark_changes(pick: sumfw.Pick, side: int) -> list[Piece]:
    """Return the old (0) or new (1) sentence in pieces, with the known difference as changed."""
    now = pick.wording if side else pick.text  # A rewriter's cut is not an edit of the source.
    parts = pieces(pick.was or "", now, cased=bool(pick.difference))
    word_diff = tuple((part.old.strip(), part.new.strip()) for part in parts if part.changed)
    text, known = (pick.was or "", now)[side], [pair[side] for pair in pick.difference]
    if not known or word_diff == pick.difference or not all(words in text for words in known):
        return parts
    pattern = "|".join(map(re.escape, filter(None, known)))
    cut = re.split(rf"(?ai)(?<!\w)({pattern})(?!\w)", text) if pattern else [text]
    return [Piece(piece, piece, at % 2 == 1) for at, piece in enumerate(cut)]


def _quote_source(pick: sumfw.Pick) -> list[str]:
    """Return the text before the sentence, the sentence, and the text after, cut between words."""
    text = pick.document.text
    start, end = max(pick.start - _AROUND, 0), pick.end + _AROUND
    before, after = text[start : pick.start], text[pick.end : end]
    if start > 0:
        before = "… " + re.sub(r"^\S{0,40}\s+", "", before)
    if end < len(text):
        after = re.sub(r"\s+\S{0,40}$", "", after) + " …"
    parts = before.lstrip(), text[pick.start : pick.end], after.rstrip()
    return [re.sub(r"\n\s*\n", "\n\n", part) for part in parts]


def _find_direction(text: str) -> str:
    """Return the direction of most letters. A browser goes by the first, even in a name."""
    kinds = Counter(map(unicodedata.bidirectional, text))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
