"""The places of a page that change on most visits, learned from the story's versions of it.

There are two kinds: a line whose words stay while its figures change, and a slot whose lines are
replaced, as in a box of teasers. A place is named by the last line above it that always stays.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import sumfw
from sumfw import Change
from sumfw.toolkit.noise import NAMED_DATE, without_noise
from sumfw.toolkit.punctuation import ends_sentence

VERSIONS = 7
"""The earlier versions to learn from."""
LEAST = 3
"""A place must have changed this often, and on more than half of the visits."""
_BULK = 0.75  # A slot with this share of the main text is what the page is watched for.
_LABEL = 4  # The most words of a label, which may be a state such as "Boarding".

_FIGURE = re.compile(rf"\b(?:{NAMED_DATE}|[AP]M)\b|\b\w*\d(?:[\w:.,-]*\w)?")
_PRICE = re.compile(
    r"[$€£¥₹₩₽¢]|\b(?:USD|EUR|GBP|CHF|JPY|CNY|INR|[AC][AU]D|[SND][EOK]K|PLN|CZK|BRL|kr|zł|Kč)\b"
    r"|(?i:\b(?:prices?|costs?|fees?|fares?|dollars?|euros?|pounds?|preis|prix|precio)\b)"
)
_STATUS = re.compile(
    r"(?i)\b(?:status|operational|outage|degraded|disrupt\w+|maintenance|incidents?|offline|stock"
    r"|sold out|(?:un)?available|closed|suspended|cancell?ed|delayed)\b"
)
# A release's number; and a count that is zero, since "none" is a state.
_EXACT = re.compile(r"v?\d+\.\d\d?\.\d\d?\w*|0")
_OF_THE_SITE = re.compile(r"(?i)\b(?:visit\w*|view\w*|looking|watching|online|page|served)\b")


class Place(NamedTuple):
    below: str
    frame: str | None
    """The words around the figures; None for a slot."""


class _Line(NamedTuple):
    start: int
    text: str
    frame: str
    """`text` without the figures that may be noise."""
    is_linked: bool
    is_article: bool
    is_price: bool


def restless(
    edits: Sequence[Change], versions: Sequence[sumfw.Document], visits: int
) -> list[Change]:
    """Those of `edits`, from the last but one of `versions` to the last, that are in such places.

    `visits` were made between the first version and the last.
    """
    if len(versions) < LEAST + 2:
        return []
    lines = [[*_lines(version)] for version in versions]
    texts = [{line.text for line in own} for own in lines]
    frames = set.intersection(*({line.frame for line in own} for own in lines))
    wordings = set.intersection(*({_FIGURE.sub("#", text) for text in own} for own in texts))
    places = [dict(_places(own, frames, wordings)) for own in lines]
    changes: Counter[Place] = Counter()
    for at in range(1, len(versions) - 1):
        come = {line: place for line, place in places[at].items() if line.text not in texts[at - 1]}
        # What is added to a list stays there, and a teaser is soon replaced.
        changes.update({p for line, p in come.items() if p.frame or line.text not in texts[at + 1]})
    learned = {place for place, count in changes.items() if count >= max(LEAST, (visits + 1) / 2)}
    old, new = ({line for line, place in own.items() if place in learned} for own in places[-2:])
    noise = {word for line in old for word in re.findall(r"\w+", line.text)}
    # The changed lines of each version that are no noise, by where they lie.
    news = [bytearray(len(version.text)) for version in versions[-2:]]
    quiet = [bytearray(len(version.text)) for version in versions[-2:]]
    for side, (own, known, other) in enumerate(
        zip(lines[-2:], (old, new), texts[:-3:-1], strict=True)
    ):
        for line in own:
            if line in known or line.text not in other:
                marks = quiet[side] if line in known else news[side]
                marks[line.start : line.start + len(line.text)] = b"\1" * len(line.text)

    def is_noise(pick: sumfw.Pick, removed: bool) -> bool:
        span = slice(pick.start, pick.end)
        lost = set(re.findall(r"\w+", pick.was or "")).difference(re.findall(r"\w+", pick.text))
        return any(quiet[not removed][span]) and not any(news[not removed][span]) and lost <= noise

    return [edit for edit in edits if is_noise(*edit)]


def _lines(document: sumfw.Document) -> Iterator[_Line]:
    page = document.page
    article = set((page.article if page else document.text).splitlines())
    linked: Counter[int] = Counter()
    for link in page.links if page else ():
        linked[link.start] += len(link.words)
    for found in re.finditer(r"\S.*", document.text[: page.furniture if page else None]):
        text, block = found[0], document.block_at(found.start())
        is_linked, is_article = 2 * linked[found.start()] > len(text), text in article
        is_price = bool(_PRICE.search(" ".join([text, *(block.under[-1:] if block else ())])))
        is_price = is_price and any(map(str.isdigit, text))
        # The figure in a sentence of the article, such as a toll, is the news.
        is_report = is_article and ends_sentence(text) and not _OF_THE_SITE.search(text)
        is_exact = is_price or (is_report and not is_linked) or _STATUS.search(text)
        frame = without_noise(text) if is_exact else _FIGURE.sub(_blanked, text)
        yield _Line(found.start(), text, frame, is_linked, is_article, is_price)


def _blanked(figure: re.Match[str]) -> str:
    return figure[0] if _EXACT.fullmatch(figure[0]) else "#"


def _places(
    lines: Sequence[_Line], frames: set[str], wordings: set[str]
) -> Iterator[tuple[_Line, Place]]:
    """Each line that could be noise, with its place. All versions have `frames` and `wordings`."""
    below, slots, sizes = "", [], Counter[Place]()
    for above, line in zip([None, *lines], lines, strict=False):
        if line.frame in frames:
            if line.frame != line.text:
                yield line, Place(below, line.frame)
            below = line.frame if any(map(str.isalpha, line.frame)) else below
        elif _FIGURE.sub("#", line.text) not in wordings:  # Else a figure that matters changed.
            sizes[slot := Place(below, None)] += len(line.text)
            after_link = bool(above and above.is_linked and above.frame not in frames)
            slots += [(line, slot)] if _may_be_teaser(line, after_link) else []
    size = sum(len(line.text) for line in lines)
    yield from ((line, slot) for line, slot in slots if sizes[slot] < _BULK * size)


def _may_be_teaser(line: _Line, after_link: bool) -> bool:
    is_label = len(line.text.split()) <= _LABEL
    if line.is_price or _STATUS.search(line.text):
        return line.is_linked and not is_label
    return line.is_linked or after_link or not (line.is_article or is_label)
