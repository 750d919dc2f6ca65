"""NIST's markup, and the newswire articles in it.

They are in TREC's and AQUAINT's SGML, or AQUAINT-2's XML. No XML parser takes them: tags go
unclosed, and `&` stands bare.
"""

import datetime
import html
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import sumfw
from sumfw.toolkit.text import parse_date

_TAG = re.compile(r"</?[A-Za-z][^<>]*>|<!--[^<>]*-->")
_ENTITY = re.compile(r"&(#?\w+);")
# The wire services' entities that stand for text. Their other ones are typesetting codes.
_WIRE_ENTITIES = {"hyph": "-", "blank": " ", "md": "--"}

_DATED_IDS = {
    r"[A-Z_]+(\d{8})\.\d+": "%Y%m%d",  # APW19980818.0980, AFP_ENG_20050312.0019
    r"(?:AP|WSJ)(\d{6})-\d+": "%y%m%d",
    r"LA(\d{6})-\d+": "%m%d%y",
}


class Element(NamedTuple):
    attributes: str
    content: str
    closed: bool

    def get(self, name: str) -> str:
        """Return an attribute's value, or an empty string."""
        found = re.search(rf"""\b{name}\s*=\s*["']?\s*([^\s"'/]*)""", self.attributes, re.I)
        return found[1] if found else ""


def find_elements(names: str, markup: str) -> list[Element]:
    """Return the elements named as in "hl|head". An unclosed one ends at the next."""
    return [Element(m[1] or "", m[2], bool(m[3])) for m in _compile_element(names).finditer(markup)]


def _drop_elements(names: str, markup: str) -> str:
    return _compile_element(names).sub(lambda found: " " if found[3] else found[2], markup)


def read_field(names: str, markup: str) -> str:
    """Return the text of the first such element, or nothing."""
    for element in find_elements(names, markup):
        return strip_tags(element.content if element.closed else element.content.partition("<")[0])
    return ""


def strip_tags(markup: str) -> str:
    """Return the text of `markup` on one line, with ordinary quotation marks."""
    text = _ENTITY.sub(_decode_entity, _TAG.sub(" ", markup))
    return " ".join(re.sub("``|''", '"', text).split())


def _compile_element(names: str) -> re.Pattern[str]:
    opening, closing = rf"<(?:{names})(\s[^<>]*)?>", rf"(</(?:{names})\s*>)"
    unclosed = rf"(?=<(?:{names})[\s>]|\Z)"
    return re.compile(f"{opening}(.*?)(?:{closing}|{unclosed})", re.IGNORECASE | re.DOTALL)


def _decode_entity(entity: re.Match[str]) -> str:
    text = html.unescape(entity[0])
    return _WIRE_ENTITIES.get(entity[1].lower(), "" if text == entity[0] else text)


def find_records(tag: str, id_tag: str, markup: str, where: str) -> Iterator[tuple[str, str]]:
    """Yield the id and the content of each article or topic in a file."""
    if not (found := find_elements(tag, markup)):
        sumfw.warn(f"passed over {where}: no <{tag}> in it")
    for element in found:
        if not (name := element.get("id") or read_field(id_tag, element.content)):
            raise sumfw.UserError(f"{where}: a <{tag}> has neither an id nor a <{id_tag}>")
        if not element.closed:
            sumfw.warn(f"{where}: {name} has no </{tag}>; the file may be cut short")
        yield name, element.content


def read_articles(markup: str, where: str) -> Iterator[sumfw.Document]:
    """Yield the articles in a file, with a blank line between paragraphs."""
    for name, article in find_records("DOC", "DOCNO", markup, where):
        title = re.sub(r"^FT \d+ \w+ \d+ / ", "", read_field("headline|hl|head|ti", article))
        if text := "\n\n".join(_read_paragraphs(article, name)):
            yield sumfw.Document(text, name, title or None, _read_date(article, name))
        else:
            sumfw.warn(f"passed over {name} in {where}: no text")


def _read_paragraphs(article: str, name: str) -> Iterator[str]:
    # The Wall Street Journal and the Mercury News keep the lead apart. Some articles are a caption.
    for part in find_elements("lp|leadpara|text", article) or find_elements("graphic", article):
        body = _drop_elements("annotation|table", part.content)
        if name.startswith("FBIS"):  # The notes of its translators come first.
            body = re.sub(r"\A.*?\[(Text|Excerpts?)\]", "", body, flags=re.DOTALL)
        if name.startswith("SJMN"):  # A semicolon ends each paragraph.
            body = re.sub(r"""(?<=[.?!"')]);(?=\s|<|\Z)""", "\n\n", body)
        if find_elements("p|s", body):
            pieces = re.split(r"(?i)</?[ps](?:\s[^<>]*)?>", body)
        else:  # A blank or indented line starts a paragraph.
            pieces = re.split(r"\n\s", textwrap.dedent(body))
        yield from (text for text in map(strip_tags, pieces) if any(map(str.isalnum, text)))


def _read_date(article: str, name: str) -> datetime.date | None:
    stamp = read_field("date|date1|pubdate", article)
    with suppress(ValueError):
        for pattern, layout in _DATED_IDS.items():
            if digits := re.fullmatch(pattern, name):
                return datetime.datetime.strptime(digits[1], layout).date()
        if re.fullmatch(r"\d{6}", stamp):
            return datetime.datetime.strptime(stamp, "%y%m%d").date()
        return parse_date(stamp, "mdy")
    return None
