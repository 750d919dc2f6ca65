"""One self-contained page, in which each sentence opens in its source."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple, TextIO

import attrs
import jinja2

import sumfw
from sumfw.toolkit.edits import pieces
from sumfw.toolkit.text import printable

from . import outline

AROUND = 700  # Characters of the source on each side of a sentence, so a book makes a small page.


@attrs.frozen
class Html:
    """Write one page that needs no script and makes no request, in light or dark."""

    def write(self, result: sumfw.Summary | sumfw.Timeline, out: TextIO) -> None:
        templates = jinja2.Environment(
            loader=jinja2.PackageLoader("sumfw_plugins.writers"),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        summaries = result.summaries if isinstance(result, sumfw.Timeline) else [result]
        page = templates.get_template("page.html").render(
            title=outline.title(result),
            sections=list(outline.sections(result)),
            picks=[pick for summary in summaries for pick in summary.sentences],
            sources={source for summary in summaries for source in summary.sources},
            outline=outline,
            pieces=pieces,
            passage=_passage,
            direction=_direction,
        )
        print(printable(page), file=out)


class Passage(NamedTuple):
    before: str
    sentence: str
    after: str


def _passage(pick: sumfw.Pick) -> Passage:
    """The sentence as its document has it, with the text around it cut between words."""
    text = pick.document.text
    start, end = max(pick.start - AROUND, 0), pick.end + AROUND
    before, after = text[start : pick.start], text[pick.end : end]
    if start > 0:
        before = "… " + re.sub(r"^\S{0,40}\s+", "", before)
    if end < len(text):
        after = re.sub(r"\s+\S{0,40}$", "", after) + " …"
    parts = before.lstrip(), text[pick.start : pick.end], after.rstrip()
    return Passage(*(re.sub(r"\n\s*\n", "\n\n", part) for part in parts))


def _direction(text: str) -> str:
    """By most letters: a browser goes by the first, which may belong to a foreign name."""
    kinds = Counter(map(unicodedata.bidirectional, text))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
