"""The text of a message's body, in each of the types that mail programs show."""

import re
from collections.abc import Iterable
from itertools import groupby, pairwise

from sumfw.toolkit.punctuation import ends_sentence

from ..content.markup import strip_padding
from ..content.structure import Body, Paragraph, assemble, make_paragraph
from ..html.elements import Found, find_paragraphs
from ..html.rendering import render_fragment
from ..text.markdown import read_markdown_paragraphs
from .trimming import Envelope, Line, holds_sentence, trim

_URL = r"https?://[^\s<>()\[\]]+"
_LINK = re.compile(
    rf"""(?x) \[ (?P<label>[^\[\]]+) \] (?=\(\s*http)
    | \s? (?: [(<\[] \s* (?P<enclosed>{_URL}) \s* [)>\]] | (?P<bare>{_URL}(?<![.,;:!?])) )"""
)
# An address that nobody would type: it holds a long code, or a campaign's parameters.
_TRACKED = re.compile(r"[?&]utm_|(?=[A-Za-z]*\d)[A-Za-z\d]{20}|[\da-f]{8}-[\da-f]{4}-")
_MENU = re.compile(r"(?i)\b(?:browser|unsubscribe|preferences|view (?:\w+ ){,2}online)\b")
_BUTTON = 20  # The most characters of a link such as "Shop now".
_MORE_THAN = re.compile(r">=|> ?[$€£]?\d++(?![.)] )")  # As in "> 50 mm", but not "> 1. Why?".

# The end of a sentence, and then words in a colour of their own.
_COLOURED_INSERTION = re.compile(
    r"""(?ix) [.?!:] (?: \s | &nbsp; | </span> ){,9}
    <(?:span|font)\b [^<>]{,300}? (?<!-)color \s*[:=] (?![\s"']*(?:black|\#000|windowtext))
    [^<>]{,300} > [^<]{,20} \w"""
)
_QUOTED, _SIGNED = "sumfw-quoted", "sumfw-signed"
_MARKED = {
    _QUOTED: """//blockquote[@type='cite' or contains(@class, 'gmail_quote')
        or contains(@class, 'protonmail_quote')] | //div[contains(@class, 'yahoo_quoted')]""",
    _SIGNED: """//*[contains(@class, 'gmail_signature') or contains(@class, 'moz-signature')
        or @id='Signature' or @id='AppleMailSignature']""",
}
_ENRICHED = {"<excerpt>": "<blockquote type=cite>", "</excerpt>": "</blockquote>"}
_ENRICHED |= {"<nofill>": "<pre>", "</nofill>": "</pre>"}


def read_plain(text: str, envelope: Envelope) -> Body:
    return Body(_trim_text(_drop_hidden_links(strip_padding(text)), envelope))


def read_markdown(text: str, envelope: Envelope) -> Body:
    return assemble(read_markdown_paragraphs(_trim_text(text, envelope)))


def read_enriched(text: str, envelope: Envelope) -> Body:
    """Return the text of a body in RFC 1896, in which a single line break is a space."""
    text = re.sub(r"(?is)<param>.*?</param>", "", text.replace("&", "&amp;").replace("<<", "&lt;"))
    text = re.sub(r"</?[\w-]{1,60}>", lambda tag: _ENRICHED.get(tag[0].lower(), ""), text)
    return read_html(text.replace("\n\n", "<br><br>"), envelope)


def read_html(html: str, envelope: Envelope) -> Body:
    root = render_fragment(html)
    for mark, path in _MARKED.items():
        for element in root.xpath(path):
            element.tag = "div"
            element.set("class", mark)
    found = [each for each in find_paragraphs(root, code=True) if not _is_furniture(each)]
    parts = [(part, _count_marks(f, _QUOTED)) for f in found for part in _split_code(f.paragraph)]
    lines = (Line(2 * at, part.text, depth) for at, (part, depth) in enumerate(parts))
    envelope = envelope._replace(has_coloured_words=bool(_COLOURED_INSERTION.search(html)))
    kept = trim(_take_quote_marks(lines), envelope)
    return assemble(parts[line.number // 2][0]._replace(text=line.text) for line in kept)


def _trim_text(text: str, envelope: Envelope) -> str:
    lines = (Line(number, line) for number, line in enumerate(text.split("\n")))
    kept = trim(_take_quote_marks(lines), envelope)
    return "".join(
        ("\n" if line.number == above.number + 1 else "\n\n") + line.text
        for above, line in pairwise(kept[:1] + kept)
    ).strip()


def _take_quote_marks(lines: Iterable[Line]) -> list[Line]:
    """Return the lines that are not blank, each a level deeper for each ">" that opens it."""
    found: list[Line] = []
    for is_marked, group in groupby(lines, lambda line: line.text.startswith(">")):
        run = list(group)
        if is_marked and all(_MORE_THAN.match(line.text) for line in run):
            found += [line._replace(depth=line.depth + 1) for line in run]
        else:
            found += map(_unquote, run) if is_marked else run
    return [line for line in found if line.text.strip()]


def _unquote(line: Line) -> Line:
    words = line.text.lstrip("> ")
    return Line(line.number, words, line.depth + line.text.removesuffix(words).count(">"))


def _drop_hidden_links(text: str) -> str:
    """Return `text` without the addresses that its HTML twin would hide behind words."""
    is_newsletter = "unsubscribe" in text.lower()

    def keep(link: re.Match[str]) -> str:
        if link["label"]:
            return link["label"]
        signs = is_newsletter, _TRACKED.search(link["enclosed"] or link["bare"])
        return "" if (any(signs) if link["enclosed"] else all(signs)) else link[0]

    return _LINK.sub(keep, text) if "://" in text else text


def _split_code(paragraph: Paragraph) -> list[Paragraph]:
    """Return each line of a <pre> as a paragraph, since in mail it mostly holds plain text."""
    if paragraph.kind != "code":
        return [paragraph]
    return [make_paragraph(line) for line in paragraph.text.split("\n")[1:-1]]


def _count_marks(each: Found, mark: str) -> int:
    return sum(element.classes == mark for element in each.element.lineage())


def _is_furniture(each: Found) -> bool:
    """Return whether this is a button, a menu or a signature that holds no sentence."""
    text = each.paragraph.text
    if each.linked >= 0.9 and each.paragraph.kind == "paragraph":
        return bool(_MENU.search(text)) or (len(text) <= _BUTTON and not ends_sentence(text))
    return text == "--" or (_count_marks(each, _SIGNED) > 0 and not holds_sentence(text))


READERS = {
    "text/plain": read_plain,
    "text/html": read_html,
    "text/markdown": read_markdown,
    "text/x-markdown": read_markdown,
    "text/enriched": read_enriched,
}
