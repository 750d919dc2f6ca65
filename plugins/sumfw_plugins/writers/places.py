"""What a pick is in its document: a sentence, a heading or a row, and under what."""

import sumfw
from sumfw.toolkit.outline import cells, outlined


def wording(pick: sumfw.Pick) -> str:
    """The sentence as it is shown; or a table's row, with the name of each cell."""
    block = _whole(pick)
    if block and block.kind == "row":
        return " | ".join(": ".join(filter(None, cell)) for cell in cells(pick.document, block))
    if block and block.kind == "heading" and not is_heading(pick):
        return pick.document.text[pick.start : pick.end].replace("\n\n", " | ")
    return pick.wording


def is_row(pick: sumfw.Pick) -> bool:
    return (block := _whole(pick)) is not None and block.kind == "row"


def is_heading(pick: sumfw.Pick) -> bool:
    """A table's header row does not count as a heading."""
    block, text = _whole(pick), pick.document.text[pick.start : pick.end]
    return block is not None and block.kind == "heading" and "\n\n" not in text


def section_of(pick: sumfw.Pick) -> str:
    """The headings to list a pick under, without the title. A heading is listed under itself."""
    block = _whole(pick)
    under = " > ".join(names_above(block)) if block and block.kind == "row" else pick.under
    names = filter(None, [under, pick.text if is_heading(pick) else ""])
    return f"{' > '.join(names)} > ".removeprefix(f"{pick.document.title} > ").removesuffix(" > ")


def names_above(block: sumfw.Block) -> tuple[str, ...]:
    return block.under[:-1] if block.kind == "row" else block.under


def text_of(document: sumfw.Document, block: sumfw.Block) -> str:
    return " ".join(document.text[block.start : block.end].split())


def _whole(pick: sumfw.Pick) -> sumfw.Block | None:
    """The heading or row that the pick is all of."""
    block = outlined(pick.document).block_at(pick.start)
    if block and block.kind in ("heading", "row") and text_of(pick.document, block) == pick.text:
        return block
    return None
