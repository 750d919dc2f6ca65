"""Markdown, for notes, wikis and mail."""

import re
from collections.abc import Iterator
from typing import TextIO

import attrs

import sumfw

from .changes import difference
from .outline import by_source, left_out, link, name, one_line, sections, title


@attrs.frozen
class Markdown:
    """Write CommonMark: a list of sentences under each source, with its date and link."""

    def write(self, result: sumfw.Summary | sumfw.Timeline, out: TextIO) -> None:
        print(*_blocks(result), sep="\n\n", file=out)


def _blocks(result: sumfw.Summary | sumfw.Timeline) -> Iterator[str]:
    yield f"# {_escaped(title(result))}"
    for heading, summary in sections(result):
        if heading:
            yield f"## {_escaped(heading)}"
        if summary.reason:
            yield _escaped(summary.reason)
        for document, picks in by_source(summary):
            yield _cited(document)
            yield "\n".join(map(_pick, picks))
        if summary.omitted:
            yield "**Left out**"
            yield "\n".join(map(_omission, left_out(summary)))


def _pick(pick: sumfw.Pick) -> str:
    notes = [] if pick.was is None else [difference(pick.was, pick.text)]
    notes += [f"why: {'; '.join(pick.why)}"] if pick.why else []
    return "\n  - ".join([f"- {_escaped(pick.text)}", *map(_escaped, notes)])


def _omission(omission: sumfw.Omission) -> str:
    reason = _escaped(": ".join(filter(None, [omission.reason, omission.like])))
    return f"- {_escaped(omission.text)}\n  - from: {_cited(omission.document)}\n  - {reason}"


def _cited(document: sumfw.Document) -> str:
    label = _escaped(name(document))
    if url := link(document):
        label = f"[{label}](<{url.replace('&', '&amp;')}>)"
    return f"**{label}** ({document.date})" if document.date else f"**{label}**"


def _escaped(text: str) -> str:
    """`text` with nothing left that Markdown, or its common extensions, would act on."""
    text = one_line(text).replace("&", "&amp;").replace("<", "&lt;")
    text = re.sub(r"[\\`*_\[\]#|~$]|^[-+=>]", r"\\\g<0>", text)
    return re.sub(r"^(\d+)([.)])(?= |$)", r"\1\\\2", text)
