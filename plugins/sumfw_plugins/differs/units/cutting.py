"""Cut two versions into units, in the same way, and give each unit its place in a tree."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import chain, count, groupby, pairwise, takewhile
from string import ascii_lowercase
from textwrap import shorten

import attrs

import sumfw
from sumfw import Block, Document
from sumfw.toolkit.outline import BULLETS, cells, fenced, outlined

from .changelogs import is_in_release, outline_releases
from .labels import set_labels
from .units import Unit

_WITHOUT_BULLET = re.compile(rf"(?:[\s\ufeff]|[{BULLETS}](?=\s))*+(\S(?s:.*\S)?)")
_LINK_TARGET = re.compile(r"(?<=\])\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*\)")
_LINE = re.compile(r"\S(?:.*\S)?")
_LIST_NUMBER = re.compile(
    r"""(?x) (?: (?i:section|article|clause|§)\ ? )? \(?
    (?P<number> \d{1,3}(?:\.\d{1,3})+ | (?:\d{1,3}|[A-Za-z]|[ivx]+|[IVX]+) (?=[.):]) ) [.):]?\ """
)
_ONES = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = [tens + ones for tens in ("", "x", "xx", "xxx") for ones in _ONES][1:]
_ENTRY = 500  # The most characters of a paragraph that is one entry of a changelog.
_NAME = 80  # The most characters of a name.
_CODE_LINES = 30  # Longer code is compared line by line.
_TOP = 8  # A title that is part of the text is a heading, or among this many units.


def cut_into_units(versions: sumfw.Versions) -> tuple[list[Unit], list[Unit]]:
    """Return the units of the old version and those of the new."""
    documents = (*versions.old, *versions.new)
    # One version's outline or title would pass for edits, if the other has none.
    has_outlines = all(document.outline for document in documents)
    has_titles = all(any(d.title for d in side) for side in (versions.old, versions.new))
    long_code = {
        lines[0][0]
        for document in documents
        for span in fenced(document.text)
        if len(lines := _list_code_lines(document.text, *span)) > _CODE_LINES
    }

    def cut(document: Document) -> list[Unit]:
        basis = document if has_outlines else attrs.evolve(document, outline=())
        cuts = [at for each in versions.analyse([basis]) for at in (each.start, each.end)]
        releases = outline_releases(basis)
        blocks = _split_code(document.text, _list_blocks(basis, releases), long_code)
        units = list(_cut_blocks(document, blocks, cuts, is_changelog=bool(releases)))
        return _add_title(units, document) if has_titles else units

    old, new = ([*chain(*map(cut, side))] for side in (versions.old, versions.new))
    _set_wordings(old, new)
    old, new = [*_join_split_units(old, new)], [*_join_split_units(new, old)]
    for side in (old, new):  # Among several documents, a title tells one's text from another's.
        _set_parents(side, under_titles=len(documents) > 2)
    set_labels(old, new)
    for unit in (*old, *new):
        if unit.parent:
            unit.parent.children.append(unit)
    return old, new


def keep_letters(text: str) -> str:
    """Return only the letters and digits of `text`, in lower case."""
    return re.sub(r"[\W_]+", "", text).casefold()


def strip_targets(text: str) -> str:
    """Return `text` without the targets of Markdown's links, which plain text may hold."""
    return _LINK_TARGET.sub("", text) if "](" in text else text


def _list_blocks(document: Document, releases: Sequence[Block]) -> Iterator[Block]:
    """Yield blocks that cover all words of `document`. A reader may have marked only some."""
    if not document.outline:
        yield from releases or outlined(document).outline
        return
    end = len(document.text)
    for above, block in pairwise([Block(0, 0), *(releases or document.outline), Block(end, end)]):
        if document.text[above.end : block.start].strip():
            yield Block(above.end, block.start, under=above.under)
        yield block


def _split_code(text: str, blocks: Iterable[Block], long: Set[str]) -> Iterator[Block]:
    """Yield the blocks, but the lines of any code whose first line is in `long`."""
    for block in blocks:
        lines = _list_code_lines(text, block.start, block.end) if block.kind == "code" else []
        if lines and lines[0][0] in long:
            yield from (Block(*line.span(), "code", block.under) for line in lines)
        else:
            yield block


def _list_code_lines(text: str, start: int, end: int) -> list[re.Match[str]]:
    """Return the lines between the fences, without their indentation."""
    return [*_LINE.finditer(text, start, end)][1:-1]


def _cut_blocks(
    document: Document, blocks: Iterable[Block], cuts: Sequence[int], is_changelog: bool
) -> Iterator[Unit]:
    """Yield the blocks, with prose cut at `cuts`, where sentences start and end."""
    text, links = document.text, _find_link_lines(document)
    columns: tuple[str, ...] = ()
    for block in blocks:
        start, end, kind, under = block
        if kind == "heading":
            columns = tuple(name for _, name in cells(document, block._replace(under=())))
        in_changelog = is_changelog or (kind == "item" and is_in_release(under))
        # A changelog's entry is one unit, since its ticket number or last sentence says nothing.
        is_entry = in_changelog and (kind == "item" or end - start <= _ENTRY)
        is_whole = is_entry or kind not in ("paragraph", "item")
        inner = [] if is_whole else cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        # Stray marks stay with the sentence before them, and a list's number with the next.
        stops = [a for a, b in pairwise([*inner, end]) if any(map(str.isalnum, text[a:b]))]
        for stop in (*stops, end):
            piece = _WITHOUT_BULLET.match(text, start, stop)
            if piece and (stop == end or not _LIST_NUMBER.fullmatch(f"{piece[1]} ")):
                span = (start, end) if kind == "row" else piece.span(1)
                unit = Unit(document, *span, " ".join(text[slice(*span)].split()), kind, under)
                unit.in_changelog, unit.is_link = in_changelog, block.start in links
                if kind == "row":
                    unit.cells = tuple(cells(document, block))
                    unit.columns = columns if any(under[-1:]) else ()
                yield unit
                start = stop


def _find_link_lines(document: Document) -> set[int]:
    """Return the start of each paragraph that is mostly the words of links."""
    linked: Counter[tuple[int, int]] = Counter()
    for link in document.page.links if document.page else ():
        linked[link.start, link.end] += len(link.words)
    return {start for (start, end), size in linked.items() if 2 * size > end - start}


def _add_title(units: list[Unit], document: Document) -> list[Unit]:
    """Return `units` after a unit for the document's title, unless the text has the title."""
    title = " ".join((document.title or "").split())
    candidates = (unit for at, unit in enumerate(units) if at < _TOP or unit.kind == "heading")
    if not title or keep_letters(title) in (keep_letters(unit.text) for unit in candidates):
        return units
    return [Unit(document, 0, 0, title, "heading", ("title",)), *units]


def _set_wordings(old: Sequence[Unit], new: Sequence[Unit]) -> None:
    """Set each unit's `number`, `wording` and `key`."""
    # A removed clause leaves a gap in a list's numbers, so those of both versions are used.
    numbers = set().union(*(_list_numbers(unit.text for unit in side) for side in (old, new)))
    for unit in (*old, *new):
        wording, opening = unit.text, _LIST_NUMBER.match(unit.text)
        if opening and not unit.cells and opening["number"].lower() in numbers:
            unit.number, wording = opening["number"], unit.text[opening.end() :]
        unit.set_wording(strip_targets(wording))


def _list_numbers(texts: Iterable[str]) -> set[str]:
    """Return the numbers that count up from the first of their kind. "2.5 GB" alone is a figure.

    >>> sorted(_list_numbers(["1. Fees", "1.1 Tax is due.", "2.5 GB are free.", "2. Law"]))
    ['1', '1.1', '2']
    """
    numbers = {each["number"].lower() for text in texts if (each := _LIST_NUMBER.match(text))}
    found = {*takewhile(numbers.__contains__, ascii_lowercase)}
    found.update(takewhile(numbers.__contains__, _ROMAN))
    for outer in {number.rpartition(".")[0] for number in numbers}:
        run = [*takewhile(numbers.__contains__, (f"{outer}.{n}".lstrip(".") for n in count(1)))]
        found.update(run if run[1:] or outer in numbers else ())
    return found


def _join_split_units(units: Sequence[Unit], other: Sequence[Unit]) -> Iterator[Unit]:
    """Yield `units`, with each run that spells one edited unit of `other` joined into one.

    Rewrapping cuts a passage in other places, and so does a full stop that becomes a semicolon.
    """
    own, theirs = (Counter(unit.key for unit in side) for side in (units, other))
    wholes = sorted(keep_letters(u.wording) for u in other if theirs[u.key] > own[u.key])
    at = 0
    while at < len(units):
        unit = units[at]
        last = _find_last_part(units, at, wholes) if own[unit.key] > theirs[unit.key] else at
        if last > at:
            rest = unit.document.text[unit.end : units[last].end]
            text, wording = (" ".join((part + rest).split()) for part in (unit.text, unit.wording))
            unit = attrs.evolve(unit, end=units[last].end, text=text, cells=())
            unit.set_wording(strip_targets(wording))
        yield unit
        at = last + 1


def _find_last_part(units: Sequence[Unit], first: int, wholes: Sequence[str]) -> int:
    """Return where the run from `first` has spelt one of the sorted `wholes`; else `first`."""
    letters = ""
    for at in range(first, len(units)):
        unit = units[at]
        letters += keep_letters(strip_targets(unit.text) if at > first else unit.wording)
        whole = wholes[found] if (found := bisect_left(wholes, letters)) < len(wholes) else ""
        is_in_text = not unit.is_title and unit.document is units[first].document
        if not (is_in_text and letters and whole.startswith(letters)):
            break
        if whole == letters:
            return at
    return first


def _set_parents(units: Sequence[Unit], under_titles: bool) -> None:
    """Give each unit its heading or introduction: the unit just before the first one under it."""
    for _, own in groupby(units, lambda unit: id(unit.document)):
        owners: dict[tuple[str, ...], Unit] = {}
        above, depth = None, 0
        for unit in own:
            if unit.is_title:
                owners = {(): unit} if under_titles else {}
                continue
            path = unit.under[:-1] if unit.kind == "row" else unit.under
            if above and len(path) > depth:
                owners[path] = above
            unit.parent, above, depth = owners.get(path), unit, len(path)
            # The outline names a changelog's entry by its last sentence, often a ticket's number.
            if unit.parent and unit.in_changelog and unit.parent.kind == unit.kind == "item":
                name = shorten(unit.parent.text, _NAME, placeholder=" …")
                unit.under = (*unit.parent.under, name)
