"""The places of a page that change on most visits, learned from the story's versions of it.

There are two kinds: a line whose words stay while its figures change, and a slot whose lines are
replaced, as in a box of teasers. A place is named by the last line above it that always stays.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

import sumfw
from sumfw.toolkit.noise import NAMED_DATE, TIME, without_noise
from sumfw.toolkit.punctuation import ends_sentence

from .rolling import LINE, LIST_MARKER, get_main_text

VERSIONS = 11
"""The earlier versions to learn from."""
LEAST = 3
"""A place must have changed this often, and on more than half of the visits."""
_BULK = 0.75  # A slot with this share of the main text is what the page is watched for.
_BOX = 0.5  # The same, for lines that are no links.
_LABEL = 4  # The most words of a label, which may be a state such as "Boarding".

_FIGURE = re.compile(rf"\b(?:{NAMED_DATE}|[AP]M)\b|(?<!\w)\w*\d(?:[\w:.,-]*\w)?")
# What a page is watched for, however often it changes.
_WATCHED = re.compile(
    r"""(?x) [$€£¥₹₩₽¢円元] | ^[\d\ ,.]+[.,]\d\d$
    | \b(?: USD|EUR|GBP|CHF|JPY|CNY|INR|AUD|CAD|SEK|NOK|DKK|PLN|CZK|BRL|Rs|kr|zł|Kč )\b
    | (?i: \b(?: (?:price|cost|fee|fare|dollar|euro|pound)s? | preis | prix | precio )\b )
    | \bv?\d+\.\d\d?\.\d\d?\b  # The number of a release.
    | (?i: \b(?: status | operational | outage | degraded | disrupt\w+ | maintenance | incidents?
    | offline | stock | sold\ out | (?:un)?available | closed | suspended | cancell?ed | delayed
    | remaining | \d+\ (?:\w+\ )?left )\b )"""
)
_TRAFFIC = re.compile(
    r"(?i)\b(?:visit(?:or)?s?|view\w*|(?:looking at|watching) this|online|page)\b"
)


class _Line(NamedTuple):
    start: int
    text: str
    frame: str
    """`text` without its figures."""
    look: Hashable
    """What the lines of one slot have in common."""
    is_teaser: bool
    """Whether it is a link, the text below one, or stands beside the article."""
    is_watched: bool
    """Whether it tells a price, a status or a figure of the article."""

    @property
    def opening(self) -> str:
        return self.text.removeprefix("• ").partition(" ")[0]


def find_volatile_edits(
    edits: Sequence[sumfw.Change], versions: Sequence[sumfw.Document], visits: int
) -> list[sumfw.Change]:
    """Return those of `edits` that are in such places.

    They lead from the last but one of `versions` to the last. `visits` were made between the first
    version and the last.
    """
    if len(versions) < LEAST + 2:
        return []
    lines = [[*_describe_lines(version)] for version in versions]
    texts = [{line.text for line in own} for own in lines]
    constant = set.intersection(*({line.frame for line in own} for own in lines))
    openings = set.intersection(*({line.opening for line in own} for own in lines))
    places = [dict(_place_lines(own, constant, openings)) for own in lines]
    learned = _learn_places(places, texts, visits)
    old, new = ({line for line, place in own.items() if place in learned} for own in places[-2:])
    noise = {word for line in old for word in line.text.split()}
    # For the old and the new version: whether the line at an offset is volatile, or else edited.
    was, now = (
        {line.start: line in volatile for line in own if line in volatile or line.text not in other}
        for volatile, own, other in [(old, lines[-2], texts[-1]), (new, lines[-1], texts[-2])]
    )

    def is_noise(pick: sumfw.Pick, removed: bool) -> bool:
        own = LINE.finditer(pick.document.text, pick.document.line_at(pick.start)[0], pick.end)
        verdicts = {(was if removed else now).get(line.start()) for line in own} - {None}
        lost = set((pick.was or "").split()).difference(pick.text.split())
        return verdicts == {True} and lost <= noise

    return [edit for edit in edits if is_noise(*edit)]


def _learn_places(
    places: Sequence[Mapping[_Line, Hashable]], texts: Sequence[set[str]], visits: int
) -> set[Hashable]:
    """Return the places that change on most visits.

    What is added to a list stays there, but a teaser is gone by the next version, or comes back.
    """
    changes: Counter[Hashable] = Counter()
    for at in range(1, len(places) - 1):
        earlier = set().union(*texts[:at])
        came = (line for line in places[at] if line.text not in texts[at - 1])
        fleeting = (line for line in came if line.text not in texts[at + 1] or line.text in earlier)
        changes.update({places[at][line] for line in fleeting})
    return {place for place, count in changes.items() if count >= LEAST and 2 * count > visits}


def _describe_lines(document: sumfw.Document) -> Iterator[_Line]:
    page = document.page
    linked: Counter[int] = Counter()
    for link in page.links if page else ():
        linked[link.start] += len(link.words)
    article = set(LIST_MARKER.sub("", page.article if page else "").splitlines())
    above, is_blurb = "", False
    for found in LINE.finditer(get_main_text(document)):
        text, block = found[0], document.block_at(found.start()) or sumfw.Block(0, 0)
        is_link, is_sentence = 2 * linked[found.start()] > len(text), ends_sentence(text)
        is_article = not page or LIST_MARKER.sub("", text) in article
        is_label = len(text.split()) <= _LABEL
        # A bare figure is named by its column, or by the line above it.
        names = [] if any(map(str.isalpha, text)) else [above, *block.under[-1:]]
        # The figure in a sentence of the article, such as a number of deaths, is the news.
        is_report = is_article and is_sentence and _reports_figure(text)
        is_watched = any(map(_WATCHED.search, [text, *names]))
        is_beside = is_blurb or not (is_article or is_label)
        is_teaser = (is_link and not is_label) or ((is_link or is_beside) and not is_watched)
        look, frame = (block.kind, is_link, is_sentence), _FIGURE.sub("#", text)
        yield _Line(found.start(), text, frame, look, is_teaser, is_watched or is_report)
        above, is_blurb = text, is_link and block.kind != "item"


def _reports_figure(sentence: str) -> bool:
    """Return whether it has a figure that is no clock or counter, nor about the page's traffic."""
    figures = filter(str.isdigit, TIME.sub("", without_noise(sentence)))
    return any(figures) and not _TRAFFIC.search(sentence)


def _place_lines(
    lines: Sequence[_Line], constant: Set[str], openings: Set[str]
) -> Iterator[tuple[_Line, Hashable]]:
    """Yield each line that could be noise, with its place.

    `constant` holds the frames that all versions have, and `openings` the first words of lines.
    """
    landmark, uses = "", Counter(line.frame for line in lines)
    slots = defaultdict(list)
    for line in lines:
        if line.frame not in constant:
            slots[landmark, line.look].append(line)
            continue
        if line.frame != line.text and not line.is_watched:
            yield line, (landmark, line.frame)
        if uses[line.frame] == 1 and not line.is_teaser:
            landmark = line.frame
    size = sum(len(line.text) for line in lines)
    for slot, own in slots.items():
        share = sum(len(line.text) for line in own) / size
        # Lines that keep their first word are things, each with its state.
        is_box = len(own) > 1 and share < _BOX and not all(e.opening in openings for e in own)
        for line in own if share < _BULK else ():
            if line.is_teaser or (is_box and not line.is_watched):
                yield line, slot
