"""Markdown."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import attrs

import sumfw

from .dates import Dated
from .kinds import decoded
from .markup import heading, one_line, paragraphs, text_of, web_link, without_pictures

if TYPE_CHECKING:
    from markdown_it.token import Token

_FRONT_MATTER = r"""(?msx) \A\s* (?:---|\+\+\+) [ \t]*\n
    (?= (?:[ \t]*(?:\#[^\n]*)?\n)*+ (?: ["']?[\w -]+["']?\ *[:=] | --- ) )
    (.*?) ^(?:---|\+\+\+|\.\.\.) [ \t]*$"""
_FIELD = r"""(?m)^(\w+) *[:=] *(?:[>|]-?\n +)?(?:"(.*)"|'(.*)'|(.*))"""
# Common syntax beyond CommonMark, which the parser leaves in the text.
_EXTENSIONS = {
    r"\[\^[^\[\]\s]+\]:?": "",  # a footnote
    r"^\[(?:[ xX]|!\w+)\]": "",  # a task's box, an alert's label
    r"!\[\[[^\[\]]+\]\]": "",  # an embedded file
    r"\[\[(?:[^\[\]|]+\|)?([^\[\]|]+)\]\]": r"\1",  # a wiki link
    r"(?<!\w)\[([^\[\]]+)\](?:\[[^\[\]\d]*\]|\([^()]*\))": r"\1",  # a link with a broken target
    r"\{[#:][^{}]*\}|\{%[^{}]*%\}|\{\{[<%][^{}]*\}\}": "",  # attributes, template tags
    r"^\$\$.*\$\$$|^:::+ ?\w*|:::+$": "",  # displayed mathematics, a container's fences
}


@attrs.frozen
class Markdown(Dated):
    """Read Markdown, without its code blocks, front matter, pictures and link syntax.

    >>> text = b"# Open?\\nThe [port](x.html) is *open*.\\n\\n    code"
    >>> [document] = Markdown().read(sumfw.Source("port.md", text, "md"))
    >>> document.title, document.text
    ('Open?', 'Open\\n\\nThe port is open.')
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        from markdown_it import MarkdownIt

        fields, body = _split(without_pictures(decoded(source)))
        parser = MarkdownIt("commonmark", {"maxNesting": 40}).enable(["table", "strikethrough"])
        blocks = [(tag, text) for tag, text in _blocks(parser.parse(body)) if text]
        text = paragraphs(heading(text) if _is_heading(tag) else text for tag, text in blocks)
        title = fields.get("title") or next((t for tag, t in blocks[:2] if _is_heading(tag)), None)
        stated = next(filter(None, map(fields.get, ("date", "pubdate", "published"))), None)
        url = source.url or web_link(fields.get("url") or fields.get("source"))
        return [sumfw.Document(text, source.name, title, self.date_of(source, text, stated), url)]


def _split(text: str) -> tuple[dict[str, str], str]:
    """The plain fields of the front matter, in YAML or TOML, and the text below it."""
    front = re.match(_FRONT_MATTER, text)
    if not front:
        return {}, text
    found = re.findall(_FIELD, front[1])
    fields = {key.lower(): one_line("".join(value)).replace('\\"', '"') for key, *value in found}
    return fields, text[front.end() :]


def _blocks(tokens: Sequence["Token"]) -> Iterator[tuple[str, str]]:
    """Each block's HTML tag and text."""
    for opening, token in pairwise([None, *tokens]):
        if token and token.type == "html_block":
            yield from (("p", text) for text in text_of(token.content).split("\n\n"))
        elif opening and token and token.children:
            yield opening.tag, _inline(token.children)


def _is_heading(tag: str) -> bool:
    return tag.startswith("h")


def _inline(tokens: Sequence["Token"]) -> str:
    pieces, struck = [], 0
    for token in tokens:
        struck += token.nesting * (token.tag == "s")
        if token.type.endswith("break") or re.fullmatch(r"(?i)<br */?>", token.content):
            pieces.append(" ")
        elif token.type in ("text", "code_inline") and not struck:
            pieces.append(token.content)
    text = "".join(pieces)
    for syntax, kept in _EXTENSIONS.items():
        text = re.sub(syntax, kept, text)
    return one_line(text)
