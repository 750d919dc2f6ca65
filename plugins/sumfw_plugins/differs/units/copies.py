"""Tell the copies among unpaired units, as when a page has the coming terms beside the current."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.text import count_words

from .matching import Matching
from .units import Unit

_CLAUSE = 6  # The fewest words of a clause. "Sold out" may well be news in a second place.
_PASSAGE = 3  # This many known clauses are a copied passage, whatever their heading.


def copies(matching: Matching, side: Sequence[Unit], other: Sequence[Unit]) -> set[Unit]:
    """The unpaired units of `side` that only repeat what `other` says in a like place.

    A clause that comes to a section of both versions, or leaves it, is an edit of that section.
    """
    originals = defaultdict(list)
    for unit in other:
        originals[unit.key].append(unit)
    sections = defaultdict(list)
    for unit in matching.single(side):
        if unit.key in originals and not unit.in_release:
            sections[matching.parent.get(unit)].append(unit)
    found: set[Unit] = set()
    for parent, known in sections.items():
        found.update(_copied(matching, parent, known, originals))
    return found


def _copied(
    matching: Matching, parent: Unit | None, known: list[Unit], originals: Mapping[str, list[Unit]]
) -> Iterator[Unit]:
    clauses = [u for u in known if ends_sentence(u.wording) and count_words(u.wording) >= _CLAUSE]
    if parent is None or parent in matching.partner:
        for unit in clauses:
            if not unit.label and not all(matching.is_moved(o, unit) for o in originals[unit.key]):
                yield unit
        return
    homes = (matching.parent.get(each) for unit in clauses for each in originals[unit.key])
    if any(home and home.key == parent.key for home in homes):
        yield from (parent, *known)
    elif len(clauses) >= _PASSAGE:
        yield from clauses
