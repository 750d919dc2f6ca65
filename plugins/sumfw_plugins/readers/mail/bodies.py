"""The text of a message's body, in each of the types that mail programs show."""

import re
from collections import defaultdict, deque

from sumfw.toolkit.punctuation import ends_sentence

from ..content.markup import strip_padding
from ..content.structure import Body, Paragraph, assemble, make_paragraph
from ..html.elements import Found, find_paragraphs
from ..html.parsing import parse_page
from ..html.rendering import render_fragment
from ..text.markdown import read_markdown_paragraphs
from .trimming import Envelope, holds_sentence, trim

_URL = r"https?://[^\s<>()\[\]]+"
_LINK = re.compile(
    rf"""(?x) \[ (?P<label>[^\[\]]+) \] (?=\(\s*http)
    | \s? (?: (?P<opener>[(<\[]) \s* (?P<enclosed>{_URL}) \s* [)>\]]
          | (?P<bare>{_URL}(?<![.,;:!?])) )"""
)
# An address that nobody would type: it holds a long code, or a campaign's parameters.
_TRACKED = re.compile(r"[?&]utm_|(?=[A-Za-z]*\d)[A-Za-z\d]{20}|[\da-f]{8}-[\da-f]{4}-")
_MENU = re.compile(r"(?i)\b(?:browser|unsubscribe|preferences|view (?:\w+ ){,2}online)\b")
_BUTTON = 20  # The most characters of a link such as "Shop now".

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
    return Body(trim(_drop_hidden_links(strip_padding(text)), envelope))


def read_markdown(text: str, envelope: Envelope) -> Body:
    return assemble(read_markdown_paragraphs(trim(text, envelope)))


def read_enriched(text: str, envelope: Envelope) -> Body:
    """Return the text of a body in RFC 1896, in which a single line break is a space."""
    text = re.sub(r"(?is)<param>.*?</param>", "", text.replace("&", "&amp;").replace("<<", "&lt;"))
    text = re.sub(r"</?[\w-]{1,60}>", lambda tag: _ENRICHED.get(tag[0].lower(), ""), text)
    return read_html(re.sub(r"\n\n+", "<br><br>", text), envelope)


def _drop_hidden_links(text: str) -> str:
    """Return `text` without the addresses that its HTML twin would hide behind words."""
    if "://" not in text:
        return text
    is_newsletter = "unsubscribe" in text.lower()

    def keep(link: re.Match[str]) -> str:
        if link["label"]:
            return link["label"]
        is_tracked = bool(_TRACKED.search(link["enclosed"] or link["bare"]))
        is_hidden = is_tracked or is_newsletter if link["opener"] else is_tracked and is_newsletter
        return "" if is_hidden else link[0]

    return _LINK.sub(keep, text)


def read_html(html: str, envelope: Envelope) -> Body:
    """Return the sender's own text, trimmed as plain text with ">" before each quotation."""
    found = [each for each in _read_marked(html) if not _is_furniture(each)]
    lines = map(_write_plain, found)
    envelope = envelope._replace(has_coloured_words=bool(_COLOURED_INSERTION.search(html)))
    unchanged: dict[str, deque[Paragraph]] = defaultdict(deque)
    for each in found:
        unchanged[each.paragraph.text].append(each.paragraph)
    return assemble(
        unchanged[text].popleft() if unchanged[text] else Paragraph(text)
        for text in map(str.strip, trim("\n\n".join(lines), envelope).split("\n\n"))
    )


def _write_plain(each: Found) -> str:
    """Return a paragraph as plain mail, with a space before a ">" that the sender typed."""
    text = each.paragraph.text
    return f"> {text}" if _is_in(each, _QUOTED) else " " * text.startswith(">") + text


def _read_marked(html: str) -> list[Found]:
    page = parse_page(html)
    render_fragment(page)
    for mark, path in _MARKED.items():
        for element in page.xpath(path):
            element.tag = "div"
            element.set("class", mark)
    found = find_paragraphs(page, code=True)
    return [line for each in found for line in _split_preformatted(each)]


def _split_preformatted(each: Found) -> list[Found]:
    """Return each line of a <pre> as a paragraph, since in mail it mostly holds plain text."""
    if each.paragraph.kind != "code":
        return [each]
    lines = each.paragraph.text.split("\n")[1:-1]
    return [each._replace(paragraph=make_paragraph(line)) for line in lines if line.strip()]


def _is_in(each: Found, mark: str) -> bool:
    return any(element.classes == mark for element in each.element.lineage())


def _is_furniture(each: Found) -> bool:
    """Return whether this is a button, a menu or a signature that holds no sentence."""
    text = each.paragraph.text
    if each.linked >= 0.9 and each.paragraph.kind == "paragraph":
        return bool(_MENU.search(text)) or (len(text) <= _BUTTON and not ends_sentence(text))
    return text == "--" or (_is_in(each, _SIGNED) and not holds_sentence(text))


READERS = {
    "text/plain": read_plain,
    "text/html": read_html,
    "text/markdown": read_markdown,
    "text/x-markdown": read_markdown,
    "text/enriched": read_enriched,
}
