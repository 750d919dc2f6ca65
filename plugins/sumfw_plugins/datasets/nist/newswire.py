"""Newswire articles: TREC's and AQUAINT's SGML, and AQUAINT-2's XML."""

import datetime
import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress

import sumfw
from sumfw.toolkit.text import parse_date

from .sgml import Element, elements, field, plain, without

_DATED_IDS = {
    r"[A-Z_]+(\d{8})\.\d+": "%Y%m%d",  # APW19980818.0980, AFP_ENG_20050312.0019
    r"(?:AP|WSJ)(\d{6})-\d+": "%y%m%d",
    r"LA(\d{6})-\d+": "%m%d%y",
}


def articles(markup: str, where: str) -> Iterator[sumfw.Document]:
    """The articles in a file, with a blank line between paragraphs."""
    found = elements("doc", markup)
    if not found:
        sumfw.warn(f"passed over {where}: no <DOC> in it")
    for doc in found:
        name = doc.get("id") or field("docno", doc.content)
        if not name:
            raise sumfw.UserError(f"{where}: a <DOC> has neither an id nor a <DOCNO>")
        if not doc.closed:
            sumfw.warn(f"{where}: {name} has no </DOC>; the file may be cut short")
        if text := "\n\n".join(_paragraphs(doc, name)):
            yield sumfw.Document(text, name, _title(doc), _date(doc, name))
        else:
            sumfw.warn(f"passed over {name} in {where}: no text")


def _paragraphs(doc: Element, name: str) -> Iterator[str]:
    # The Wall Street Journal and the Mercury News keep the lead apart. Some articles are a caption.
    parts = elements("lp|leadpara|text", doc.content) or elements("graphic", doc.content)
    for part in parts:
        body = without("annotation|table", part.content)
        if name.startswith("FBIS"):  # The notes of its translators come first.
            body = re.sub(r"\A.*?\[(Text|Excerpts?)\]", "", body, flags=re.DOTALL)
        if name.startswith("SJMN"):  # A semicolon ends each paragraph.
            body = re.sub(r"""(?<=[.?!"')]);(?=\s|<|\Z)""", "\n\n", body)
        if elements("p|s", body):
            pieces = re.split(r"(?i)</?[ps](?:\s[^<>]*)?>", body)
        else:  # A blank or indented line starts a paragraph.
            pieces = re.split(r"\n\s", textwrap.dedent(body))
        yield from (text for text in map(plain, pieces) if any(map(str.isalnum, text)))


def _title(doc: Element) -> str | None:
    title = field("headline|hl|head|ti", doc.content)
    return re.sub(r"^FT \d+ \w+ \d+ / ", "", title) or None


def _date(doc: Element, name: str) -> datetime.date | None:
    stamp = field("date|date1|pubdate", doc.content)
    with suppress(ValueError):
        for pattern, layout in _DATED_IDS.items():
            if digits := re.fullmatch(pattern, name):
                return datetime.datetime.strptime(digits[1], layout).date()
        if re.fullmatch(r"\d{6}", stamp):
            return datetime.datetime.strptime(stamp, "%y%m%d").date()
        return parse_date(stamp, "mdy")
    return None
