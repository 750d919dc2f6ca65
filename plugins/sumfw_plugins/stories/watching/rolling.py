"""Rolling lists of dated posts, which drop old ones at one end as new ones come in at the other."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import pairwise

import attrs

import sumfw
from sumfw.toolkit.noise import AGE, DATE, TIME, without_noise

Line = re.Match[str]

KEPT = 2  # With fewer posts between them, an addition and a removal do not make a list.
_POST = 8  # The most lines of one post.
_BYLINE = 11  # The most words in a line that says when, and by whom.

LINE = re.compile(r"\S.*")
LIST_MARKER = re.compile(r"(?m)^(?:•|\d+\.) ")


def find_dropped_posts(old: sumfw.Document, new: sumfw.Document) -> list[Line]:
    """Return the lines of the posts that a rolling list has dropped.

    Hiding a removal from a company's terms is worse than showing one from an index. So the posts
    that went, came and stayed must all be dated, and those that went must have been at the end.
    """
    before, after = ([*LINE.finditer(get_main_text(each))] for each in (old, new))
    dated = [at for at, line in enumerate(before) if _is_dated(line[0])]
    if len(dated) <= KEPT:
        return []
    was, now = (
        [without_noise(LIST_MARKER.sub("", line[0])) for line in side] for side in (before, after)
    )
    steps = [step for step in SequenceMatcher(None, was, now).get_opcodes() if step[0] != "equal"]
    added = {at: sum(_is_dated(line[0]) for line in after[a:b]) for _, at, _, a, b in steps}
    dropped: list[Line] = []
    for posts in (posts for posts in _group_into_lists(dated) if len(posts) > KEPT):
        length = max(below - above for above, below in pairwise(posts))
        for _, start, end, *_ in steps:
            kept = [at for at in posts if not start <= at < end]
            gone = len(posts) - len(kept)
            if not gone or added[start] or len(kept) < KEPT or kept[0] < start < kept[-1]:
                continue
            is_last = kept[0] < start
            # The new posts must have come in at the other end, give or take the lines of one.
            other_end = kept[0] if is_last else kept[-1] + 1
            came = sum(count for at, count in added.items() if abs(at - other_end) <= length)
            if gone <= 2 * came:
                lines = before[start:end]
                dropped += lines[: gone * length] if is_last else lines[-gone * length :]
    return dropped


def blank_out(document: sumfw.Document, spans: Iterable[tuple[int, int]]) -> sumfw.Document:
    """Return `document` with some spans blanked out, so that all other offsets stay true."""
    characters = [*document.text]
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    text = "".join(characters)
    outline = [block for block in document.outline if text[block.start : block.end].strip()]
    return attrs.evolve(document, text=text, outline=outline)


def get_main_text(document: sumfw.Document) -> str:
    """Return its text without a page's menus and footers."""
    return document.text[: document.page.furniture if document.page else None]


def _is_dated(line: str) -> bool:
    """Return whether a date stands apart from the line's words, and not in a sentence."""
    if not (date := DATE.search(line) or TIME.search(line) or AGE.search(line)):
        return False
    before, after = line[: date.start()], line[date.end() :].lstrip(", ")
    opens = not (any(map(str.isalpha, before)) or after[:1].islower())
    is_byline = len(line.split()) <= _BYLINE or not any(map(str.isalnum, after))
    return opens or (is_byline and not line.endswith("."))


def _group_into_lists(dated: Sequence[int]) -> list[list[int]]:
    """Return the runs of dated lines that are at most one post apart."""
    runs = [[dated[0]]]
    for above, at in pairwise(dated):
        if at - above > _POST:
            runs.append([])
        runs[-1].append(at)
    return runs
