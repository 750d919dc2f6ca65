"""Markdown, which is rendered as HTML and then read as any HTML is."""

import re
from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING

import attrs

import sumfw
from sumfw.toolkit.outline import BULLETS, fenced

from ..content.decoding import decode_source
from ..content.markup import Marked, is_prose, join_lines, keep_web_link, strip_pictures
from ..content.structure import Paragraph, assemble, find_headline
from ..content.whole import make_whole
from ..html.elements import read_html_paragraphs

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

MARKS = 5_000
"""Brackets and emphasis marks in one paragraph; the parser is very slow on more."""

_FRONT_MATTER = re.compile(
    r"""(?msx) \A\s* (?:---|\+\+\+) [ \t]*\n
    (?= (?:[ \t]*(?:\#[^\n]*)?\n)*+ (?: ["']?[\w -]+["']?\ *[:=] | --- ) )  # Not only a rule.
    (?P<fields>.*?) ^(?:---|\+\+\+|\.\.\.) [ \t]*$"""
)
_FIELD = re.compile(r"""(?m)^(\w+) *[:=] *(?:[>|]-?\n +)?(?:"(.*)"|'(.*)'|(.*))""")
# What opens an item, though the parser would not take it so.
_LOOSE_MARKER = re.compile(
    rf"""(?mx) ^ (?P<indent> [>\t \xa0\u2000-\u200a\u202f\u3000]*+ )
    (?: (?P<marker> [-*+] | \d+[.)] | \#+ ) [^\S\n]      # before a space that may not be ASCII's
      | [{BULLETS}] [^\S\n]*+ )                         # a bullet that was pasted in
    | ^ (?P<footnote> \[\^ [^\[\]\s]+ \]: \ * )"""
)
_TIGHT_BULLET = re.compile(r"(?m)^(?:[-–](?=[^\W\d])|– )")
_LINE_BREAK = re.compile(r"(?i)<br ?/?>")
_MISREAD = re.compile(
    r"""(?x) `+[^`]*`+                                         # code, which takes no escapes
    | (?P<product> \* (?<=\d\*) (?=\d) )                       # 2*3*4 would leave 234
    | (?P<struck> ~ (?<!\S~) [^\s~/][^~\n]{,200}(?<![\s(\\])~ (?![\w~/]) )  # ~as on GitHub~"""
)
# The first line of an admonition or a tab, as MkDocs writes it.
_ADMONITION = re.compile(
    r"""(?x) (?: (?:!!!|\?\?\?\+?) \ ? (?:[a-z][\w-]*|[A-Z]\w*(?=\ "|$)) (?:\ inline|\ end)* \b
    | ===[+!]* (?=\ ") ) \ * (?P<quote>"?) (?P<title>.*) (?P=quote)"""
)
# The fence of a container, such as ":::note[Title]" or "/// note | Title".
_CONTAINER = re.compile(
    r"""(?x) (?: :::+ | ///+ (?=\ *[\w-]*\ *(?:\||$)) )
    (?: \ *\{?[\w.-]+\}? [ |\[]* (?P<title>.*?) \]? (?:\ :::+)? )?"""
)
_TITLE, _DEEPEST_INDENT = 300, 80  # Of an admonition, in characters.
_DIRECTIVE = re.compile(  # The language of a fence that MyST shows as an admonition.
    r"\{(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning)\}"
)
_ALERT = re.compile(r"\A\[!\w+\][-+]?(.*)")
_BOXES = {"[ ]": "☐", "[x]": "☑", "[X]": "☑"}
# Common syntax beyond CommonMark, which the parser leaves in the text. A group is what shows.
_EXTENSION = re.compile(
    r"""(?x) \[\^ [^\[\]\s]+ \]                                # the mark of a footnote
    | !\[\[ [^\[\]]+ \]\]                                      # an embedded file
    | \[\[ (?:[^\[\]|]+\|)? ([^\[\]|]+) \]\]                   # a wiki link
    | \[ (?<!\w\[) ([^\[\]]+) \] (?: \[[^\[\]\d,]*\] | \([^()]*\) )  # a link with a broken target
    | \{[\#:][^{}]*\} | \{%[^{}]*%\} | \{\{(?:&lt;|%)[^{}]*\}\}  # attributes and template tags"""
)
# As entities, the marks in code are safe from these patterns, and from the HTML parser.
_LITERAL = {ord(mark): f"&#{ord(mark)};" for mark in "&<[{-"}
# Left open, these would hide the rest of the file.
_SWALLOWING = re.compile(r"(?i)<(iframe|noscript|pre|script|select|svg|template|textarea|title)\b")


@attrs.frozen
class Markdown(Marked):
    """Read Markdown, without its indented code, front matter, pictures and link syntax.

    >>> text = b"# Open?\\nThe [port](x.html) is *open*.\\n\\n    code"
    >>> [document] = Markdown().read(sumfw.Source("port.md", text, "md"))
    >>> document.title, document.text
    ('Open?', 'Open\\n\\nThe port is open.')
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        fields, body = _split_front_matter(strip_pictures(decode_source(source)))
        tokens = _parse(body)
        found = _read_tokens(tokens, self.code)
        text, outline = assemble(found)
        title = fields.get("title") or find_headline(found)
        stated = next(filter(None, map(fields.get, ("date", "pubdate", "published"))), None)
        url = source.url or keep_web_link(fields.get("url") or fields.get("source"))
        date = self.choose_date(source, text, stated)
        document = sumfw.Document(text, source.name, title, date, url, outline=outline)
        if self.whole and self.code is None:
            found = _read_tokens(tokens, code=True)
        return [make_whole(document, found) if self.whole else document]


def read_markdown_paragraphs(text: str, code: bool = False) -> list[Paragraph]:
    """Return the paragraphs of `text`, and with `code` also its code blocks."""
    return _read_tokens(_parse(text), code)


def _read_tokens(tokens: Sequence["Token"], code: bool | None) -> list[Paragraph]:
    """Return the paragraphs of `tokens`. If `code` is None, only code with fences is kept."""
    html = _render_blocks(tokens, code)
    return [each.paragraph for each in read_html_paragraphs(html, code=code is not False)]


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Return the plain fields of the front matter, in YAML or TOML, and the text below it."""
    if not (front := _FRONT_MATTER.match(text)):
        return {}, text
    found = _FIELD.findall(front["fields"])
    fields = {key.lower(): join_lines("".join(value)).replace('\\"', '"') for key, *value in found}
    return fields, text[front.end() :]


def _parse(text: str) -> list["Token"]:
    """Return the tokens of `text`, in which whatever looks like a list's marker is one."""

    def repair(found: re.Match[str]) -> str:
        if found["footnote"]:
            return "-   "  # Its further paragraphs are indented as an item's are.
        indent = "".join(each if each in ">\t" else " " for each in found["indent"])
        return f"{indent}{found['marker'] or '-'} "

    edges = [0, *(at for span in fenced(text) for at in span), len(text)]
    pieces = [text[start:end] for start, end in pairwise(edges)]
    pieces[::2] = (_LOOSE_MARKER.sub(repair, prose) for prose in pieces[::2])
    return _make_parser().parse("".join(pieces))


@cache
def _make_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 40}).enable(["table", "strikethrough"])
    parser.block.ruler.before("fence", "admonition", _parse_admonition, {"alt": ["paragraph"]})
    parser.core.ruler.before("inline", "marks", _prepare_marks)
    return parser


def _parse_admonition(state: "StateBlock", line: int, end: int, only_asks: bool) -> bool:
    """Return whether an admonition opens at `line`, and parse its title and body as prose."""
    opening = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].strip()
    if len(opening) > _TITLE or state.blkIndent > _DEEPEST_INDENT:
        return False
    indented, fence = _ADMONITION.fullmatch(opening), _CONTAINER.fullmatch(opening)
    if only_asks or not (found := indented or fence):
        return bool(indented or fence)
    state.push("paragraph_open", "p", 1)
    token = state.push("inline", "", 0)
    token.content, token.children = found["title"] or "", []
    state.push("paragraph_close", "p", -1)
    state.line = line + 1
    if indented:
        state.blkIndent += 4
        state.md.block.tokenize(state, line + 1, end)
        state.blkIndent -= 4
    return True


def _prepare_marks(state: "StateCore") -> None:
    """Refuse a paragraph with too many marks, and respell those that the parser would misread."""

    def respell(found: re.Match[str]) -> str:
        return r"\*" if found["product"] else f"~{found[0]}~" if found["struck"] else found[0]

    for token in (each for each in state.tokens if each.type == "inline"):
        if sum(map(token.content.count, "[<*_~`&")) > MARKS:
            raise sumfw.UserError(
                f"the paragraph {token.content[:20]!r}... is over the limit of {MARKS:,} marks"
                " of Markdown syntax; to read it as plain text, use --set reader.format=txt"
            )
        is_formula = token.content.startswith("$$") and token.content.endswith("$$")
        token.content = "" if is_formula else _MISREAD.sub(respell, token.content)


def _render_blocks(tokens: Sequence["Token"], code: bool | None) -> str:
    pieces = []
    for token in tokens:
        if token.type in ("code_block", "fence"):
            pieces.append(_render_code(token, code))
        elif token.type == "inline":
            lines = _split_lines(_render_inline(token.children or [], with_boxes=bool(code)))
            is_cell = pieces[-1].startswith(("<td", "<th"))
            pieces.append("; ".join(lines) if is_cell or not lines[1:] else _render_list(lines))
        elif token.type == "html_block":
            ends = (f"</{tag}>" for tag in _SWALLOWING.findall(token.content))
            pieces += [token.content, *ends]
        else:
            pieces.append(_render_tag(token))
    return "".join(pieces)


def _render_tag(token: "Token") -> str:
    attributes = "".join(f' {name}="{escape(str(value))}"' for name, value in token.attrs.items())
    return f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}{attributes}>"


def _render_code(token: "Token", code: bool | None) -> str:
    """Return the HTML of prose that is only set like code, or else of the code if it is wanted."""
    is_indented = token.type == "code_block"
    if _DIRECTIVE.match(token.info) or (
        is_indented and is_prose(re.sub("[*`]", "", token.content))
    ):
        flat = _parse(re.sub(r"(?m)^[ \t>]+|^:[\w-]+:.*", "", token.content))
        own = [each for each in flat if each.type != "code_block" and each.info[:1] != "{"]
        return _render_blocks(own, code)
    language = "".join(re.findall(r"[\w+#-]+", token.info)[:1])
    block = f'<pre><code class="language-{language}">{escape(token.content)}</code></pre>'
    return block if code or not is_indented else ""


def _render_inline(tokens: Sequence["Token"], with_boxes: bool) -> str:
    closed = {each.content[2:-1].lower() for each in tokens if each.content.startswith("</")}
    html = _EXTENSION.sub(r"\1\2", "".join(_render_span(token, closed) for token in tokens))
    if box := _BOXES.get(html[:3]):
        return box * with_boxes + html[3:]
    return _ALERT.sub(r"<p>\1</p>", html)


def _render_span(token: "Token", closed: set[str]) -> str:
    """Return the HTML of an inline token. A tag that is never `closed` is only mentioned."""
    match token.type:
        case "text":
            return escape(token.content, quote=False)
        case "code_inline":
            return token.content.translate(_LITERAL)
        case "softbreak":
            return "\n"
        case "html_inline":
            tag = re.match(r"</?([\w-]+)", token.content)
            if not tag or tag[1].lower() in (*closed, "br"):
                return token.content
            is_type = token.content[1:-1].isalnum() and tag[1].istitle()  # As in List<String>.
            return escape(token.content) if is_type else ""
    return _render_tag(token)


def _split_lines(html: str) -> list[str]:
    """Return the lines that `html` shows apart. A break before lower case only wraps a line."""
    is_list = len(_TIGHT_BULLET.findall(html)) > 1
    lines = [*filter(None, map(str.strip, (_TIGHT_BULLET if is_list else _LINE_BREAK).split(html)))]
    is_wrapped = not is_list and any(line[0].islower() for line in lines[1:])
    return [" ".join(lines)] if is_wrapped else lines


def _render_list(lines: list[str]) -> str:
    introduction, items = (lines[0], lines[1:]) if lines[0].endswith(":") else ("", lines)
    return f"{introduction}<ul><li>{'<li>'.join(items)}</ul>"
