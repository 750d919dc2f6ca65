"""What each source of a summary has to say: a list of sentences, prose, or a list of edits."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import sumfw
from sumfw import Block, Document, Pick
from sumfw.toolkit.edits import fold_minor
from sumfw.toolkit.outline import cells, outlined
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.results import DiffSummary
from sumfw.toolkit.text import printable

from .changes import describe_difference, describe_doubt, list_pairs
from .tree import Edit, Kind, Node, Passage

_GAP = len("\n\n10. ")  # The most characters between two sentences that are neighbours.
_URGENT = 0.95  # An edit that weighs more, such as a security fix, goes ahead of its neighbours.


def list_passages(
    summary: sumfw.Summary, keep_paragraphs: bool
) -> Iterator[tuple[Passage, Document, Iterator[Node]]]:
    """Yield the kind, the source and the content of each passage."""
    if summary.removed is not None:
        for edits in _group_edits(summary):
            yield "edits", edits[0].pick.document, _list_edits(edits)
        return
    # Paragraphs leave no room for an explanation of each sentence.
    is_prose = keep_paragraphs and summary.pipeline.get("all") and not is_explained(summary)
    for document, picks in groupby(summary.sentences, key=lambda pick: pick.document):
        if is_prose:
            yield "prose", document, _wrap_bullets(_list_paragraphs(outlined(document), picks))
        else:
            yield "sentences", document, _list_sentences([*picks])


def is_explained(summary: sumfw.Summary) -> bool:
    return bool(summary.omitted) or any(pick.why for pick in summary.sentences)


def describe_preview(pick: Pick) -> str:
    """Return the sentence that is shown beside a headline."""
    return _put_under(pick.mark or "", _put_under(" > ".join(_find_path(pick)), pick.text))


def _list_sentences(picks: Sequence[Pick]) -> Iterator[Node]:
    """Yield an entry for each pick. One from a list or a table is nested below its headings."""
    paths = [_find_path(pick) for pick in picks]
    for at, following in enumerate(paths[1:]):
        if following and _introduces(picks[at], following[-1]):
            paths[at] = paths[at] or following[:-1]
    parents: list[Pick] = []  # The introductions that are shown, so need no repeating.
    last_group = ""
    for pick, path in zip(picks, paths, strict=True):
        while parents and not (path and _introduces(parents[-1], path[-1])):
            parents.pop()
        group = " > ".join(path[: len(path) - len(parents)])
        is_grouped = group not in ("", pick.document.title)
        if is_grouped and group != last_group:
            yield Node("group", group)
        # After its heading alone, an item of an inner list would pass for one of the outer.
        headings = " > ".join(path) if group else ""
        yield from _make_entry("sentence", pick, headings, len(parents) + is_grouped)
        parents.append(pick)
        last_group = group


def _list_paragraphs(document: Document, picks: Iterable[Pick]) -> Iterator[Node]:
    """Yield the picks in their paragraphs and lists, under their headings and introductions."""
    headings = {_get_text(document, block) for block in document.outline if block.kind == "heading"}
    depths = _measure_lists(document)
    shown: tuple[str, ...] = ()
    text = ""
    runs = groupby(picks, key=lambda pick: (document.block_at(pick.start), pick.is_code))
    for (block, is_code), group in runs:
        block, run = block or Block(0, 0), [*group]
        names = _get_names_above(block)
        for at, name in enumerate(names):
            if name == document.title or names[: at + 1] == shown[: at + 1]:
                continue
            if name in headings:
                yield Node("heading", name, depth=at - (document.title in names[:at]))
            elif not text.endswith(name.removeprefix("… ")):
                depth = depths.get(names[: at + 1], 0)
                yield Node("bullet", name, depth=depth - 1) if depth else Node("paragraph", name)
        shown, text = names, _join_sentences(run)
        if is_code:
            yield from map(_make_code, run)
        elif block.kind in ("item", "row"):
            yield Node("bullet", text, depth=depths.get(names, 0), picks=run)
        else:
            yield Node("paragraph", text, picks=run)


def _wrap_bullets(nodes: Iterable[Node]) -> Iterator[Node]:
    for is_list, group in groupby(nodes, key=lambda node: node.kind == "bullet"):
        run = [*group]
        yield from [Node("bullets", children=run)] if is_list else run


def _measure_lists(document: Document) -> dict[tuple[str, ...], int]:
    """Return how deeply each inner list is nested, by the names above its items."""
    depths: dict[tuple[str, ...], int] = {}
    for above, block in pairwise(document.outline):
        if above.kind == block.kind == "item" and block.under[:-1] == above.under != block.under:
            depths[block.under] = depths.get(above.under, 0) + 1
    return depths


def _join_sentences(picks: Sequence[Pick]) -> str:
    """Return the sentences as one paragraph, each with any doubt about it."""
    text = ""
    for at, pick in enumerate(picks):
        doubt = describe_doubt(pick)
        text += _find_separator(picks[at - 1], pick) if at else ""
        text += _find_wording(pick) + (doubt and f" [{doubt}]")
    return text


def _find_separator(first: Pick, second: Pick) -> str:
    """Return a line break if the author meant one, as in a log; else a space, if there was any."""
    document = first.document
    if "\n" not in document.text[first.end : second.start]:
        return "" if first.end == second.start else " "

    def fills_line(pick: Pick) -> bool:
        start, end = document.line_at(pick.start)
        return document.text[start:end].split() == pick.text.split()

    is_wrapped = ends_sentence(first.text) and not (fills_line(first) and fills_line(second))
    return " " if is_wrapped else "\n"


class _Edit(NamedTuple):
    kind: Edit
    pick: Pick
    section: str


def _group_edits(summary: sumfw.Summary) -> Iterable[list[_Edit]]:
    """Return each source's edits, without the minor ones."""
    versions = summary.versions if isinstance(summary, DiffSummary) else None
    new_id = {versions[0].id: versions[1].id} if versions else {}
    listed, _ = fold_minor(summary)
    sources = defaultdict(list)
    for pick in listed.sentences:
        is_moved = pick.was_under is not None and not pick.difference
        kind: Edit = "new" if pick.was is None else "moved" if is_moved else "changed"
        sources[pick.document.id].append(_Edit(kind, pick, _find_section(pick)))
    for pick in listed.removed or ():
        id = new_id.get(pick.document.id, pick.document.id)
        sources[id].append(_Edit("removed", pick, _find_section(pick)))
    return sources.values()


def _list_edits(edits: Iterable[_Edit]) -> Iterator[Node]:
    """Yield the edits under their headings, the weightiest first. Neighbours stay in order."""
    runs: list[list[_Edit]] = []
    for edit in sorted(edits, key=lambda edit: (edit.kind == "removed", edit.pick.start)):
        if not (runs and _are_neighbours(runs[-1][-1], edit)):
            runs.append([])
        runs[-1].append(edit)
    sections: dict[str, list[Node]] = defaultdict(list)
    for run in sorted(runs, key=lambda run: -max(edit.pick.score for edit in run)):
        for kind, pick, section in run:
            sections[section] += _make_entry(kind, pick, section)
    for section, entries in sections.items():
        if any(sections):
            yield Node("edited section", section or "(top)")
        yield from entries


def _are_neighbours(above: _Edit, below: _Edit) -> bool:
    return (
        above.section == below.section
        and "changed" not in (above.kind, below.kind)
        and (above.kind == "removed") == (below.kind == "removed")
        and (above.pick.score > _URGENT) == (below.pick.score > _URGENT)
        and below.pick.start - above.pick.end <= _GAP
    )


def _find_section(pick: Pick) -> str:
    """Return the headings above an edit, without the title. A heading is under itself."""
    row = _find_whole(pick, "row")
    columns = row.under[-1] if row and row.under else ""  # These are shown with the cells.
    under = pick.under.removesuffix(columns).removesuffix(" > ")
    names = filter(None, [under, pick.text if _is_heading(pick) else ""])
    return f"{' > '.join(names)} > ".removeprefix(f"{pick.document.title} > ").removesuffix(" > ")


def _make_entry(kind: Kind, pick: Pick, headings: str, depth: int = 0) -> Iterator[Node]:
    """Yield a sentence or an edit, with its notes. Code cannot share a line, so it follows."""
    notes = [note._replace(depth=depth + 1) for note in _list_notes(pick)]
    text = "(code)" if pick.is_code else _find_wording(pick)
    if kind == "sentence":
        standalone = _put_under(headings, text)
    else:
        text = f"(heading) {text}" if _is_heading(pick) else text
        standalone = f"{kind.title()}{headings and f' in {headings}'}: {text}"
    if not pick.is_code:
        yield Node(kind, text, notes, depth, picks=[pick], standalone=standalone)
        return
    if notes or kind != "sentence":
        yield Node(kind, text, notes, depth, standalone=standalone)
    yield _make_code(pick)


def _list_notes(pick: Pick) -> Iterator[Node]:
    if pick.difference and _find_whole(pick, "row"):
        yield Node("note", list_pairs(pick.difference))  # Each pair names its cell.
    elif pick.was is not None and (pick.difference or pick.was_under is None):
        yield Node("difference", describe_difference(pick.was, pick.text, pick.difference))
    if pick.was_under is not None:
        yield Node("difference", f"moved from: {pick.was_under or 'the top'}")
    if doubt := describe_doubt(pick):
        yield Node("note", doubt)
    if pick.why:
        yield Node("detail", f"why: {'; '.join(pick.why)}")


def _make_code(pick: Pick) -> Node:
    """Return code between fences that nothing in it can close, even after `--truncate`."""
    opening, *lines = pick.text.split("\n")
    if re.fullmatch(r"\s*(`{3,}|~{3,})\s*", lines[-1]):
        lines.pop()
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", "\n".join(lines))))
    language = re.findall(r"^[`~]+ *([\w+#.-]*)", opening)[0]
    return Node("code", printable("\n".join([fence + language, *lines, fence])), picks=[pick])


def _find_wording(pick: Pick) -> str:
    """Return the sentence as it is shown; or a table's row, with the name of each cell."""
    if row := _find_whole(pick, "row"):
        return " | ".join(": ".join(filter(None, cell)) for cell in cells(pick.document, row))
    if _find_whole(pick, "heading") and not _is_heading(pick):
        return pick.document.text[pick.start : pick.end].replace("\n\n", " | ")
    return pick.wording


def _is_heading(pick: Pick) -> bool:
    """Return whether it is a heading, and not a table's header, whose cells are paragraphs."""
    text = pick.document.text[pick.start : pick.end]
    return bool(_find_whole(pick, "heading")) and "\n\n" not in text


def _find_whole(pick: Pick, kind: str) -> Block | None:
    """Return the block of this kind that the pick is all of."""
    block = outlined(pick.document).block_at(pick.start)
    is_whole = block and block.kind == kind and _get_text(pick.document, block) == pick.text
    return block if is_whole else None


def _find_path(pick: Pick) -> tuple[str, ...]:
    """Return the headings and introductions above a list item or a row, or else the title."""
    block = outlined(pick.document).block_at(pick.end - 1)  # It may start with its item's dash.
    names = _get_names_above(block) if block and block.kind in ("item", "row") else ()
    return tuple(name for name in names if name != pick.document.title) or names


def _introduces(pick: Pick, name: str) -> bool:
    return pick.text.endswith(name[2:]) if name.startswith("… ") else pick.text == name


def _put_under(heading: str, text: str) -> str:
    colon = "" if heading.endswith((":", "：")) or ends_sentence(heading) else ":"
    return f"{heading}{colon} {text}" if heading else text


def _get_names_above(block: Block) -> tuple[str, ...]:
    return block.under[:-1] if block.kind == "row" else block.under


def _get_text(document: Document, block: Block) -> str:
    return " ".join(document.text[block.start : block.end].split())
