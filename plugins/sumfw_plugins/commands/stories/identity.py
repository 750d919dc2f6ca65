"""Whether a document is one that a story holds, a new version of one, or another."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import attrs

import sumfw

from .shelf import Arrival, Shelf, digest


def identified(documents: Sequence[sumfw.Document], location: str = "") -> list[Arrival]:
    """The documents of one file or URL, each with the names that it will keep when it is edited.

    A name that two of them share is no identity, as in a feed that gives all entries one guid.
    """
    documents = [*map(_storable, documents)]
    names = [[*_names(document, _valid(location))] for document in documents]
    counts = Counter(name for own in names for name in own)
    return [
        Arrival(
            document if document.id else attrs.evolve(document, id=f"text-{number}"),
            tuple(name for name in own if counts[name] == 1),
        )
        for number, (document, own) in enumerate(zip(documents, names, strict=True), 1)
    ]


def anonymous(documents: Sequence[sumfw.Document]) -> list[Arrival]:
    """Documents of which none is a version of another."""
    return [Arrival(arrival.document) for arrival in identified(documents)]


def _names(document: sumfw.Document, location: str) -> Iterator[str]:
    """A guid holds only within its feed, and a row's number shifts as rows come and go."""
    if document.id == location:
        yield from filter(None, [location])
        return
    scope = f"{location}\n" if location else ""
    if document.id and not re.search(r"#\d+$", document.id):
        yield scope + document.id
    if document.url:  # For feeds that change their guids. Some use one link for every entry.
        yield f"{scope}{document.url}\n{document.instant or document.title}"


def unseen(arrivals: Iterable[Arrival], shelf: Shelf, reprints: bool = False) -> list[Arrival]:
    """Those that are new or edited, each edit with its `previous`. Copies get their names.

    With `reprints`, two new copies both stay, unless they are at one address.
    """
    kept: dict[bytes, list[Arrival]] = defaultdict(list)
    for arrival in arrivals:
        document, identities = arrival.document, arrival.identities
        previous = next(filter(None, map(shelf.latest, identities)), None)
        if previous and _is_alike(document, previous):
            continue
        held = [each for each in shelf.with_text(document.text) if _is_copy(document, each)]
        # A page that goes back to what it once said is no copy of its old self.
        if held and not (previous and any(shelf.was_under(each, identities) for each in held)):
            shelf.name(held[-1], identities)
            continue
        alike = kept[digest(document.text)]
        for at, first in enumerate(alike):
            apart = reprints and _address(document) != _address(first.document)
            if _is_copy(document, first.document) and not (previous or apart):
                alike[at] = first._replace(identities=(*first.identities, *identities))
                break
        else:
            alike.append(arrival._replace(previous=previous))
    return [arrival for alike in kept.values() for arrival in alike]


def _address(document: sumfw.Document) -> str:
    return document.url or document.id


def _is_alike(a: sumfw.Document, b: sumfw.Document) -> bool:
    return a.title == b.title and digest(a.text) == digest(b.text)


def _is_copy(document: sumfw.Document, held: sumfw.Document) -> bool:
    """The same words at a later time are another report: "the ferry is running" may be news."""
    return document.title == held.title and not held.predates(document)


def _storable(document: sumfw.Document) -> sumfw.Document:
    """SQLite holds no lone surrogate, which a file's name or a JSON escape can bring."""
    texts = {name: getattr(document, name) for name in ("text", "id", "title", "url")}
    valid: dict[str, Any] = {name: _valid(text) for name, text in texts.items() if text}
    return attrs.evolve(document, **valid)


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()
