"""Tell what the sender of a message wrote from what was quoted, or signed below it."""

import re
from typing import Literal

from ..elements import paragraphs_in
from ..markup import ends_sentence, without_pictures
from ..pages import parsed
from ..structure import Body, assembled

Role = Literal["first", "reply", "forward"]

# The headers of an earlier message, as Outlook quotes it and as every program forwards it.
_EARLIER = r"""(?mx) ^ (?P<rule> [ ]?[-_]{4}.{,80} \s+ | Begin\ forwarded\ message: \s+ )?
    \*? (?:From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人) \*?\s?[:：]
    (?: .* (?: \n\n? \*?[\w -]{2,12} \*?\s?[:：] .* (?:\n[ \t].*)* ){2,6}
      | (?: .{1,300}? \ \w{2,12} \s?[:：] \s ){3} .* )"""
# "On 4 March 2025, Ann wrote:". Where the verb is not known, an address or a date and time tell.
_ATTRIBUTION = r"""(?mx) ^ (?=.{,200}$)
    (?: .* (?: \b(?:wrote|writes|écrit|escribió|scritto|escreveu|napisał|написал|пишет)\S{,3}
             | 写道 | @\S+> | \d{4}\b.*\d:\d\d.*@\S+ )
      | .* \b(?:schrieb|schreef|skrev)\b .* ) \s?[:：]\ *$"""
# The first line of an attribution that is wrapped.
_WRAPPED = r"(?:On|Am|Le|El|Il|Em|Op|Den)\ .{,80}\d{4}.{,80}(?<![.!?]) \n (?!On\ ) (?=.{,60}$)"
_QUOTED = rf"""(?mx) (?P<above> (?:^{_WRAPPED})? ^(?!\ {{,3}}>).{{,200}}[:：]\ * \n+ )?
    (?P<quote> (?: ^\ {{,3}}>.* \n? )+ )"""

# The standard mark of a signature, and what a telephone adds.
_MARKED = r"""(?mx) ^--[\ \xa0]+$ (?s:.*)
    | \n\n (?: Sent\ from\ my | Get\ Outlook\ for ) (?:\ \S+){1,3} \Z"""
# What may open a signature, if a name follows.
_OPENING = r"""(?mix) ^ (?: -- | (?P<rule>_{20,}) | (?:[^\W\d]+\ ){,3}
    (?: regards | wishes | best | thanks | thank\ you | cheers | sincerely | faithfully | yours
      | truly | warmly | gr[üu](?:ß|ss)(?:en?)? | cordialement | amicalement | saludos?
      | atentamente | saluti | atenciosamente | cumprimentos | groet(?:en)? | hälsningar | hilsen
      | pozdrawiam | уважением ) , ) \n+ (?= (?: .{1,80} (?:\n+|\Z) ){1,6} \Z )"""
_CONTACT = r"@|://|www\.|\d[\d ()-]{7}"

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
        is_marked = earlier["rule"] and re.search(r"\A[-_ ]+[^\W_]|@", earlier[0])
        if not is_forwarded and (role == "reply" or is_marked):
            end = earlier.start()
            break
        if is_forwarded or "@" in earlier[0]:
            pieces.append(text[start : earlier.start()])
            start = earlier.end()
    trimmed = (_trimmed(piece, role) for piece in [*pieces, text[start:end]])
    return Body("\n\n".join(filter(None, trimmed)))


def _trimmed(text: str, role: Role) -> str:
    text = re.sub(_QUOTED, lambda found: _unquoted(found, role), text)
    text = re.sub(_MARKED, "", text.strip("\n")).strip("\n")
    for opening in reversed(list(re.finditer(_OPENING, text))):
        below = [line for line in text[opening.end() :].splitlines() if line.strip()]
        if opening.start() and _is_signature(below, under_rule=bool(opening["rule"])):
            text = text[: opening.start()]
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _unquoted(found: re.Match[str], role: Role) -> str:
    """What stays of a quotation and the line above it. Only earlier mail is left out."""
    above = found["above"] or ""
    if re.search(_ATTRIBUTION, above):
        return "\n"
    if role == "reply":
        return f"{above}\n"
    if re.fullmatch(r" *>\W*\d.*\n?", found["quote"]):  # "> 5 mm" may mean "more than".
        return found[0]
    return above + re.sub(r"(?m)^ *>[> ]*", "", found["quote"])


def _is_signature(lines: list[str], under_rule: bool) -> bool:
    """A name, and no sentence. A rule also parts a newsletter, so there it takes an address too."""
    if not lines or any(map(_is_sentence, lines)):
        return False
    words = lines[0].split()
    is_name = len(words) == 1 or (len(words) <= 4 and words[0][0].isupper() and words[-1].istitle())
    is_name = is_name and not re.search(r"[\d:•]|^[-*] ", lines[0])
    if under_rule:
        is_name = (is_name and len(words) > 1) or "mailing list" in lines[0]
        return is_name and any(re.search(_CONTACT, line) for line in lines)
    return is_name


def _is_sentence(line: str) -> bool:
    """A title, a firm or an address has no full stop, and few words in lower case."""
    is_wordy = sum(word.isalpha() and word.islower() for word in line.split()) > 2
    return is_wordy or ends_sentence(line.strip()) or bool(re.match(r"(?i)p\.?s\b", line))


def own_html(html: str, role: Role) -> Body:
    """It is trimmed as text is, once its markup has said what is hidden, signed and quoted."""
    from lxml import etree

    page = parsed(without_pictures(html))
    for element in page.xpath(f"{_UNSEEN} | {_SIGNED}"):
        element.clear(keep_tail=True)
    cited = page.xpath(_CITED)
    if role == "first" and cited and re.search(_ATTRIBUTION, "\n".join(page.itertext())):
        role = "reply"
    for element in cited if role == "reply" else ():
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
