"""Weigh any differ's edits by what the readers know of the pages, and mark the noise."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import attrs

from ._marks import Mark
from ._model import Document, Link
from ._summary import Pick
from ._versions import Change, Comparison, Versions
from .toolkit.noise import without_noise

BESIDE, FURNITURE, NOISE = 0.8, 0.05, 0.05
"""What a weight is multiplied by: beside the article, in furniture, and for a clock or counter."""
MOVED_LINK = 0.9
"""The weight of a link that leads to another host than before."""
_LABEL = 5  # The most words of a label.


def weighed(found: Comparison, versions: Versions) -> Comparison:
    """`found` with the moved links added, and with noise and furniture marked and last."""
    changes = _with_states_paired([*_with_noise_marked(found.changes)])
    olds = {document.id: document for document in versions.old}
    for new in versions.new:
        if old := versions.old[0] if len(versions.old) == 1 else olds.get(new.id):
            changes += map(Change, _moved_links(old, new))

    def placed(pick: Pick) -> Pick:
        page, text = pick.document.page, pick.document.text
        if not page or pick.mark or pick.start == pick.end:  # A title has no place in the text.
            return pick
        if pick.start >= page.furniture:
            return attrs.evolve(pick, score=pick.score * FURNITURE, mark=Mark.FURNITURE)
        line = pick.document.line_at(pick.start)
        is_beside = not page.in_article(text[slice(*line)])
        return attrs.evolve(pick, score=round(pick.score * BESIDE, 4)) if is_beside else pick

    return attrs.evolve(found, changes=[Change(placed(pick), gone) for pick, gone in changes])


def _with_noise_marked(changes: Sequence[Change]) -> Iterator[Change]:
    """A differ may give a clock's tick as one change, or as a removal and an addition."""
    steady = [without_noise(pick.text) for pick, _ in changes]
    lone = {(s, gone) for s, (pick, gone) in zip(steady, changes, strict=True) if pick.was is None}
    for text, (pick, gone) in zip(steady, changes, strict=True):
        is_noise = text != pick.text and (
            (text, not gone) in lone if pick.was is None else without_noise(pick.was) == text
        )
        if is_noise and not pick.mark:
            pick = attrs.evolve(pick, score=pick.score * NOISE, mark=Mark.MINOR)
        yield Change(pick, gone)


def _with_states_paired(changes: list[Change]) -> list[Change]:
    """A label that another has replaced is one change, as from "Sold out" to "In stock"."""
    labels: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        pick, document = change.pick, change.pick.document
        if not document.page or pick.mark or pick.was is not None or not _is_label(pick):
            continue
        above = document.text[slice(*document.line_at(pick.start - 3))] if pick.start else ""
        if not above or document.text.count(f"\n{above}\n") <= 1:  # Else it names no one place.
            labels[without_noise(above)].append(change)
    merged: dict[int, Change | None] = {}
    for pair in labels.values():
        if sorted(change.removed for change in pair) == [False, True]:
            new, old = sorted(pair, key=lambda change: change.removed)
            was, score = old.pick.text, max(old.pick.score, new.pick.score)
            pick = attrs.evolve(new.pick, score=score, was=was, difference=((was, new.pick.text),))
            merged |= {id(new): Change(pick), id(old): None}
    return [*filter(None, (merged.get(id(change), change) for change in changes))]


def _is_label(pick: Pick) -> bool:
    block = pick.document.block_at(pick.start)
    is_line = block is not None and block[:3] == (pick.start, pick.end, "paragraph")
    return is_line and len(pick.text.split()) <= _LABEL and not pick.text.endswith(".")


def _moved_links(old: Document, new: Document) -> Iterator[Pick]:
    """Each link that kept its words and changed its host.

    Words that several links share, such as "here", name a link only together with their line.
    """
    if not (old.page and new.page):
        return
    was, now = _by_words(old.page.links), _by_words(new.page.links)
    for words, links in now.items():
        before = was.get(words, [])
        gone = sorted({link.host for link in before} - {link.host for link in links})
        hosts = defaultdict(list)
        for link in before:
            hosts[" ".join(old.text[link.start : link.end].split())].append(link.host)
        for link in links:
            line = " ".join(new.text[link.start : link.end].split())
            then = hosts.get(line) or (gone if len(links) == len(before) == 1 else [])
            if then and link.host not in then:
                pair = tuple(f"link to {host or 'this site'}" for host in (then[0], link.host))
                block = new.block_at(link.start)
                under = " > ".join(filter(None, block.under)) if block else ""
                pick = Pick(line, new, link.start, link.end, MOVED_LINK, line, under=under)
                yield attrs.evolve(pick, difference=((pair[0], pair[1]),))


def _by_words(links: Sequence[Link]) -> dict[str, list[Link]]:
    found = defaultdict(list)
    for link in links:
        found[link.words].append(link)
    return found
