"""Whether a document is one that a story holds, a new version of one, or another."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any

import attrs

import sumfw
from sumfw.toolkit.outline import fenced

from .documents import TEXTS, Arrival, StoredDocuments, hash_text

# Format 1 did not store a document's feed. Such an identity is this and the document's id.
_UNPLACED = "\n"


def make_arrivals(documents: Iterable[sumfw.Document]) -> list[Arrival]:
    """Return the documents as arrivals of which none is a version of another."""
    arrivals = []
    for number, given in enumerate(documents, 1):
        texts: dict[str, Any] = {name: _make_storable(getattr(given, name)) for name in TEXTS}
        document = attrs.evolve(given, id=_make_storable(given.id) or f"text-{number}", **texts)
        if page := document.page:
            text = _make_storable(page.article)
            article = attrs.evolve(document, text=text, outline=page.outline, page=None)
            arrivals.append(Arrival(article, whole=document))
        else:
            arrivals.append(Arrival(document))
    return arrivals


def identify(
    documents: Sequence[sumfw.Document], location: str = "", parts: object = None
) -> list[Arrival]:
    """Return the documents of one file or URL as arrivals with identities.

    A name that two of them share is no identity, as in a feed that gives all entries one guid.
    `parts` say what was read of a page, since two parts of it are no versions of each other.
    """
    part = f"\n{json.dumps(parts)}" if parts else ""
    names = [[*map(_make_storable, _list_names(document, location))] for document in documents]
    counts = Counter(name for own in names for name in own)
    return [
        arrival._replace(identities=tuple(name + part for name in own if counts[name] == 1))
        for arrival, own in zip(make_arrivals(documents), names, strict=True)
    ]


def find_unseen(
    arrivals: Iterable[Arrival], stored: StoredDocuments, reprints: bool, returning: Container[int]
) -> list[Arrival]:
    """Return the arrivals that are new or edited, each edit with its `previous`.

    A copy of a held document is left out, and its identities go to that document. With `reprints`,
    two new copies at different addresses both stay. So does a copy whose `id()` is in `returning`.
    """
    kept: dict[bytes, list[Arrival]] = defaultdict(list)
    for arrival in arrivals:
        document, identities = arrival.document, arrival.identities
        latest = [held for identity in identities for held in stored.list_named(identity)]
        if same := [held for held in latest if arrival.is_same or _is_alike(arrival, held, stored)]:
            stored.add_names_and_whole(same[0], arrival._replace(identities=()))
            continue
        previous = latest[0] if latest else None
        copies = [h for h in stored.find_copies(document) if _is_copy(arrival, h, previous, stored)]
        if copies and id(document) not in returning:
            stored.add_names_and_whole(copies[-1], arrival)
            continue
        if identities and not previous and (old := stored.list_named(_UNPLACED + document.id)):
            previous = old[0]
            if _is_alike(arrival, previous, stored):
                continue
        alike = kept[hash_text((arrival.whole or document).text)]
        for at, first in enumerate(alike):
            other = first.document
            is_apart = reprints and (document.url or document.id) != (other.url or other.id)
            if _is_reprint(document, other) and first.previous is previous and not is_apart:
                alike[at] = first._replace(identities=(*first.identities, *identities))
                break
        else:
            alike.append(arrival._replace(previous=previous))
    return [arrival for alike in kept.values() for arrival in alike]


def _list_names(document: sumfw.Document, location: str) -> Iterator[str]:
    """Yield its names. A guid is unique only in its feed, and a row's number is no name."""
    if document.id == location:
        yield from filter(None, [location])
        return
    scope = f"{location}\n" if location else ""
    row = re.fullmatch(r"(.*)#\d+", document.id)
    if document.id and not (row and (row[1] == location if location else "." in row[1])):
        yield scope + document.id
    if document.url:  # For feeds that change their guids. Some use one link for every entry.
        yield f"{scope}{document.url}\n{document.instant or document.title}"


def _is_alike(arrival: Arrival, held: sumfw.Document, stored: StoredDocuments) -> bool:
    """Return whether the two have the same title, words and code, and link to the same hosts."""

    def describe(version: sumfw.Document) -> tuple[object, ...]:
        hosts = [link.host for link in version.page.links if link.host] if version.page else []
        code = [version.text[start:end].splitlines() for start, end in fenced(version.text)]
        return version.title, version.text.split(), code, hosts

    old, new = stored.pair_versions(arrival._replace(previous=held))
    return describe(old) == describe(new)


def _is_copy(
    arrival: Arrival, held: sumfw.Document, previous: sumfw.Document | None, stored: StoredDocuments
) -> bool:
    """Return whether `arrival` is a mere copy of `held`.

    A new version of `previous` is an edit, even if its text was seen before. There are two
    exceptions: the same edit came through another feed, or `held` is a later entry with its guid.
    """
    if not _is_alike(arrival, held, stored):
        return False
    if previous is None:
        return _is_reprint(arrival.document, held)
    is_later = stored.get_number(held) > stored.get_number(previous)
    return (is_later and held.id == arrival.document.id) or stored.is_edit_of(held, previous)


def _is_reprint(document: sumfw.Document, held: sumfw.Document) -> bool:
    """Return False for the same words at a later time: "the ferry is running" may be news."""
    return document.title == held.title and not held.predates(document)


def _make_storable(text: str) -> str:
    """Return it with no lone surrogate, which a file's name can bring and SQLite cannot hold."""
    return text and text.encode(errors="replace").decode()
