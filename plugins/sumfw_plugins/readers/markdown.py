"""Markdown."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import attrs

import sumfw

from .dates import Dated
from .kinds import decoded
from .markup import heading, item, one_line, paragraphs, text_of, web_link, without_pictures

if TYPE_CHECKING:
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

MARKS = 5_000
"""Brackets and emphasis marks in one paragraph; the parser is very slow on more."""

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
        parser.core.ruler.before("inline", "limit", _check_marks)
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


def _check_marks(state: "StateCore") -> None:
    for token in state.tokens:
        if token.type == "inline" and sum(map(token.content.count, "[<*_~`&")) > MARKS:
            raise sumfw.UserError(
                f"the paragraph {token.content[:20]!r}... is over the limit of {MARKS:,} marks"
                " of Markdown syntax; to read it as plain text, use --set reader.format=txt"
            )


def _blocks(tokens: Sequence["Token"]) -> Iterator[tuple[str, str]]:
    """Each block's HTML tag and text."""
    items = 0  # Those that are open.
    for index, token in enumerate(tokens):
        items += token.nesting * (token.tag == "li")
        if token.type == "html_block":
            yield from (("p", text) for text in text_of(token.content).split("\n\n"))
        elif token.children:
            tag, text = tokens[index - 1].tag, _inline(token.children)
            yield tag, item(text) if items and tag == "p" else text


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
