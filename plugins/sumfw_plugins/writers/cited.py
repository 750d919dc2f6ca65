"""Sentences with numbered sources, for a language model's prompt."""

from collections.abc import Callable, Iterator
from typing import TextIO

import attrs

import sumfw
from sumfw.toolkit.display import counted
from sumfw.toolkit.types import Result

from .layout import Report, find_lead, lay_out
from .tree import Node, find_link, make_one_line, name_document, walk


@attrs.frozen
class Cited:
    """Write one sentence a line, each ending in the number of its source, and then the sources."""

    def write(self, result: Result, out: TextIO) -> None:
        numbers: dict[tuple[str, str], int] = {}

        def cite(document: sumfw.Document) -> str:
            facts = [name_document(document), document.author, document.date, find_link(document)]
            entry = make_one_line(", ".join(map(str, dict.fromkeys(filter(None, facts)))))
            return f"[{numbers.setdefault((document.id, entry), len(numbers) + 1)}]"

        report = lay_out(result, for_model=True)
        told = [line for node in walk(report.parts) for line in _render(node, cite)]
        remarks = [*_list_failures(report, result), report.passed_over]
        sources = [f"[{number}] {entry}" for (_, entry), number in numbers.items()]
        blocks = told, remarks, sources and ["Sources:", *sources]
        paragraphs = ("\n".join(filter(None, block)) for block in blocks)
        print("\n\n".join(filter(None, paragraphs)) or "Nothing to show.", file=out)


def _render(node: Node, cite: Callable[[sumfw.Document], str]) -> Iterator[str]:
    """Yield a node's own lines. Articles that gave no sentence, and explanations, have none."""
    number = "".join(cite(pick.document) for pick in node.picks)
    if node.kind == "code":
        yield from (node.text, number)
    elif node.standalone:
        notes = "".join(f" ({note.text})" for note in node.children if note.kind != "detail")
        yield make_one_line(f"{node.standalone}{notes} {number}")
    elif node.kind in ("warning", "remark"):
        yield node.text
    elif node.kind == "part" and not node.text:
        yield make_one_line(node.about)
    elif node.summary.has_news:
        yield make_one_line(f"# {node.text}")
    elif node.summary.is_headline and (lead := find_lead(node.summary)):
        yield make_one_line(f"# {node.text} {cite(lead)}")


def _list_failures(report: Report, result: Result) -> list[str]:
    """Return a line for each, or their count if the lines would take a third of the limit."""
    lines = [*map(make_one_line, report.failures.values())]
    config = result.pipeline if isinstance(result, sumfw.Summary) else {}
    characters = config.get("characters", 0) // 3 or config.get("tokens", 0)
    if "fit_format" in config and sum(map(len, lines)) > characters:
        return [f"Could not read {counted(len(lines), 'source')}."]
    return lines
