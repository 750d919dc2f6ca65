"""The tree that a result is laid out as, and that every format but JSON renders."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, get_args
from urllib.parse import quote

import sumfw
from sumfw.toolkit.display import file_name
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.text import printable

# A digest has sections. A lone summary, a period or a story is a part. It holds one passage for
# each source, then remarks, and then asides: labelled lists of articles or of omissions.
Frame = Literal["section", "part", "headlines", "aside"]
Passage = Literal["sentences", "prose", "edits"]
Block = Literal["heading", "paragraph", "bullets", "code", "edited section", "remark", "warning"]
# Each of these is an entry of a list. A group names the headings of the sentences that follow it.
Edit = Literal["new", "changed", "moved", "removed"]
Item = Literal["sentence", "group", "bullet", "headline", "idle story", "article", "omission"]
Note = Literal["difference", "note", "detail", "preview", "origin"]

Kind = Frame | Passage | Block | Edit | Item | Note
PASSAGES, EDITS = get_args(Passage), get_args(Edit)
_ENTRIES = (*EDITS, *get_args(Item), *get_args(Note))


class Node(NamedTuple):
    kind: Kind
    text: str = ""
    """Its words, heading or name. Code stands between its fences."""
    children: Sequence["Node"] = ()
    depth: int = 0
    """How deeply a heading or a list entry is nested in its passage."""
    about: str = ""
    """What is said beside a name: who wrote a source, or how many articles a story has."""
    when: str = ""
    document: sumfw.Document | None = None
    """The source that it cites."""
    picks: Sequence[sumfw.Pick] = ()
    """The sentences that its text shows."""
    standalone: str = ""
    """For a sentence or an edit: its text after the headings that give it its meaning."""
    summary: StorySummary = StorySummary(())
    """For a part, or a story that takes one line."""

    @property
    def is_entry(self) -> bool:
        return self.kind in _ENTRIES

    @property
    def lines(self) -> list[str]:
        """Its text, safe to print. Only prose keeps its line breaks."""
        is_prose = self.kind in ("paragraph", "bullet")
        return [*map(make_one_line, self.text.split("\n") if is_prose else [self.text])]

    @property
    def byline(self) -> str:
        """What follows its name: a space and a remark in brackets, or nothing."""
        remark = ", ".join(filter(None, [self.about, self.when]))
        return f" ({remark})" if remark else ""

    @property
    def link(self) -> str | None:
        return find_link(self.document) if self.document else None

    @property
    def all_picks(self) -> list[sumfw.Pick]:
        return [pick for node in walk([self]) for pick in node.picks]


def walk(nodes: Sequence[Node]) -> Iterator[Node]:
    """Yield the nodes and all that is below them, in reading order."""
    for node in nodes:
        yield node
        yield from walk(node.children)


def make_one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def name_document(document: sumfw.Document) -> str:
    return document.title or file_name(document.id) or "untitled"


def find_link(document: sumfw.Document) -> str | None:
    """Return the document's address, if it is on the web: any other scheme could run code."""
    url = printable(document.url or "").strip()
    if not url.lower().startswith(("http://", "https://")):
        return None
    return re.sub(r'[\s<>"\\]', lambda unsafe: quote(unsafe[0]), url)


def find_place(document: sumfw.Document) -> str | None:
    """Return where the document is, if its name does not say: on the web, or else under its id."""
    place = find_link(document) or file_name(document.id)
    return place if place and place != name_document(document) else None
