"""One self-contained page, in which each sentence opens in its source."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TextIO

import attrs
import jinja2

import sumfw
from sumfw.toolkit.display import counted
from sumfw.toolkit.edits import Piece, pieces
from sumfw.toolkit.text import printable
from sumfw.toolkit.writing import published

from . import changes, edits, gaps, outline, places, prose, stories
from .mail import mail_page
from .markdown import markdown_of

AROUND = 700  # Characters of the source on each side of a sentence, so a book makes a small page.
CONTENTS = 3  # The fewest stories that get a list of contents.


@attrs.frozen
class Html:
    """Write one page that needs no script and makes no request, in light or dark."""

    mail: bool = sumfw.option(False, "Write a plainer page, which mail programs can show.")

    def write(self, result: sumfw.Summary | sumfw.Timeline, out: TextIO) -> None:
        result = published(result)
        if self.mail:
            print(printable(mail_page(markdown_of(result), outline.title(result))), file=out)
            return
        summaries, sections = result.summaries, outline.sections(result)
        page = _page().render(
            title=outline.title(result),
            result=result,
            sections=sections,
            anchors=_anchors(sections),
            picks=[p for each in summaries for p in (*each.sentences, *(each.removed or ()))],
            extent=_extent(summaries),
            opens=any(
                s.has_news and (s.removed is not None or not outline.is_prose(s)) for s in summaries
            ),
            outline=outline,
            changes=changes,
            edits=edits,
            gaps=gaps,
            places=places,
            prose=prose,
            stories=stories,
            pieces=_marked,
            word_diff=pieces,
            passage=_passage,
            direction=_direction,
            id=id,
        )
        print(printable(page), file=out)


@cache
def _page() -> jinja2.Template:
    """Compiling it takes far longer than filling it."""
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("sumfw_plugins.writers"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html")


def _anchors(sections: Sequence[stories.Section]) -> dict[int, str]:
    """The anchor of each story in the list of contents, by its `id()`; none if there is no list."""
    told = [story for section in sections for _, story in section.told if story.documents]
    anchors = {id(story): f"story-{number}" for number, story in enumerate(told, 1)}
    return anchors if len(told) >= CONTENTS else {}


def _extent(summaries: Sequence[sumfw.Summary]) -> str:
    """How much the page shows."""
    if articles := sum(len(summary.documents) for summary in summaries):
        count = f"{len(summaries):,} {'story' if len(summaries) == 1 else 'stories'}"
        return f"{count} from {counted(articles, 'article')}"
    if any(summary.removed is not None for summary in summaries):
        labels = Counter(edit.label.lower() for each in summaries for edit in edits.listed(each))
        return ", ".join(f"{count:,} {label}" for label, count in sorted(labels.items()))
    picks = [pick for summary in summaries for pick in summary.sentences]
    sources = counted(len({pick.document for pick in picks}), "source")
    changed = sum(pick.was is not None for pick in picks)
    facts = f", with {counted(changed, 'changed fact')}" if changed else ""
    return f"{counted(len(picks), 'sentence')} from {sources}{facts}" if picks else ""


def _marked(pick: sumfw.Pick, side: int) -> list[Piece]:
    """The old (0) or new (1) sentence in pieces, of which only those that matter are changed."""
    now = pick.wording if side else pick.text  # A rewriter's cut is not an edit of the source.
    parts = pieces(pick.was or "", now, cased=bool(pick.difference))
    exact = [(part.old.strip(), part.new.strip()) for part in parts if part.changed]
    if not pick.difference or exact == list(pick.difference) or places.is_row(pick):
        return parts
    words = "|".join(re.escape(pair[side]) for pair in pick.difference if pair[side])
    text = (pick.was or "", now)[side]
    cut = re.split(rf"(?ai)(?<!\w)({words})(?!\w)", text) if words else [text]
    return [Piece(piece, piece, at % 2 == 1) for at, piece in enumerate(cut)]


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
    """The direction of most letters. A browser goes by the first, which may be a foreign name's."""
    kinds = Counter(map(unicodedata.bidirectional, text))
    return "rtl" if kinds["R"] + kinds["AL"] > kinds["L"] else "ltr"
