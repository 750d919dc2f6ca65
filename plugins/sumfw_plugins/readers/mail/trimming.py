"""Tell what the sender of a message wrote from what was quoted, or signed below it."""

import re
from typing import Literal

from ..elements import paragraphs_in
from ..markup import without_pictures
from ..pages import parsed
from ..structure import Body, assembled

Role = Literal["first", "reply", "forward"]

# The headers of an earlier message, as Outlook quotes it and as every program forwards it.
_EARLIER = r"""(?mx) ^ (?P<rule> [ ]?[-_]{4}.{,80} \s+ | Begin\ forwarded\ message: \s+ )?
    \*? (?:From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人) \*?\s?[:：]
    (?: .* (?: \n\n? \*?[\w -]{2,12} \*?\s?[:：] .* (?:\n[ \t].*)* ){2,6}
      | (?: .{1,300}? \ \w{2,12} \s?[:：] \s ){3} .* )"""
# Quoted lines, under the line that introduces them. "On 4 March 2025, ... wrote:" may be wrapped.
_QUOTED = r"""(?mx)
    (?: (?: ^(?=.{,80}\d{4}) .{,100}[^.!?\n] \n (?=.{,60}$) )? ^.{,200}[:：]\ * \n+ )?
    (?: ^\ {,3}>.* \n? )+"""
# The standard mark. Without its space it may be a rule, and counts only above a name and few lines.
_SIGNATURE = r"""(?mx) ^--[\ \xa0]+$ (?s:.*)
    | ^(?:--|_{20,}) \n+ .{,50}[^.!?\n] (?: \n+ .{1,80} ){,5} \Z"""
# A parting word above a name, which unlike news has no full stop; or the name of a telephone.
_PARTING = r"""(?x) \n\n (?: [^\n\d,]{2,25}, (?: \n+ .{,60}[^.!?。\n] ){1,6}
    | Sent\ from\ my\ .{,40} | Get\ Outlook\ for\ .{,80} ) \Z"""

_UNSEEN = "//head | //*[@hidden or contains(translate(@style, ' ', ''), 'display:none')]"
_SIGNED = """//*[contains(@class, 'gmail_signature') or contains(@class, 'moz-signature')
    or @id='Signature' or @id='AppleMailSignature']"""
_CITED = """//blockquote[@type='cite'] | //*[contains(@class, 'gmail_quote')
    or contains(@class, 'yahoo_quoted') or contains(@class, 'protonmail_quote')]"""


def own_text(text: str, role: Role) -> Body:
    """A message that is forwarded counts as the sender's own, without its headers."""
    if role == "forward":
        text = re.sub(r"(?m)^> ?", "", text)
    pieces, start, end = [], 0, len(text)
    for earlier in re.finditer(_EARLIER, text):
        is_forwarded = role == "forward" or "forwarded" in (earlier["rule"] or "").lower()
        if not is_forwarded and (role == "reply" or earlier["rule"]):
            end = earlier.start()
            break
        if is_forwarded or "@" in earlier[0]:
            pieces.append(text[start : earlier.start()])
            start = earlier.end()
    return Body("\n\n".join(filter(None, map(_trimmed, [*pieces, text[start:end]]))))


def _trimmed(text: str) -> str:
    text = re.sub(_QUOTED, "\n", text)
    for ending in (_SIGNATURE, _PARTING, _PARTING):
        text = re.sub(ending, "", text.strip("\n"))
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def own_html(html: str, role: Role) -> Body:
    """It is trimmed as text is, once its markup has said what is hidden, signed and quoted."""
    from lxml import etree

    page = parsed(without_pictures(html))
    for element in page.xpath(f"{_UNSEEN} | {_SIGNED}"):
        element.clear(keep_tail=True)
    for element in page.xpath(_CITED) if role != "forward" else ():
        element.clear(keep_tail=True)
        element.tag, element.text = "p", ">"
    found = paragraphs_in(etree.tostring(page, encoding="unicode", method="html"))
    # Links that stand alone are menus, and "view this in your browser".
    text, outline = assembled(
        each.paragraph for each in found if each.linked < 0.9 or each.paragraph.kind != "paragraph"
    )
    own = own_text(text, role).text
    kept = tuple(block for block in outline if block.end <= len(own))
    return Body(own, kept if text.startswith(own) else ())
