"""Leave out what is surely earlier mail or a signature. Whatever may be the sender's own stays."""

import re
from typing import NamedTuple


class Envelope(NamedTuple):
    """What the headers say of a message."""

    subject: str
    sender: str
    recipients: str
    is_reply: bool


_FROM = r"\b (?:From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人) \*?\s?[:：]"
# The headers of another message, as Outlook quotes them and as every program forwards them.
_HEADERS = re.compile(
    rf"""(?mx) ^ (?P<rule> [ ]?[-_]{{4}}.{{,80}} \s+ | Begin\ forwarded\ message: \s+ )? \*? {_FROM}
    (?: (?!{_FROM}) . | \n\n? (?= \*?[\w -]{{2,12}}\*?\s?[:：] | [ \t] ) ){{1,2000}}?
    \b (?:Subject|Betreff|Objet|Asunto|Oggetto|Assunto|Onderwerp|Ämne|Emne|Temat|Тема|主题|件名)
    \*?\s?[:：]\*? (?P<subject>.*) (?: \n\n? (?:To|Cc|Date|Reply-To): .* ){{,4}}"""
)
_PREFIXES = re.compile(r"^(?:\s*(?:\[[^\]]*\]|\w{2,6} ?[:：]))*\s*")
_SENTENCE = re.compile(r"(?m)\w [a-zß-ÿа-я]{2,}(?: \w+){,3}[.!?](?: +[A-ZÀ-ÞА-Я]| *$)|[。！？]")
# How a sender announces answers inside the earlier message.
_ANSWERS_BELOW = re.compile(
    r"""(?ix) \b (?: below(?!\ the\b) | in-?\ ?line | interleaved | embedded | highlighted
    | in\ (?:red|blue|green|bold|colou?r|caps|capitals|italics|brackets|the\ text|your\ \w+)
    | answers | comments | replies | responses | unten | ci-dessous | abajo | sotto | abaixo
    | hieronder | nedan | nedenfor | poniżej | ниже ) \b"""
)
# Lines under ">", and the line that introduces them, which Gmail wraps in two.
_QUOTATION = re.compile(
    r"""(?mx) (?P<above>
        (?: ^(?:On|Am|Le|El|Il|Em|Op|Den)\ .{,80}\d{4}.{,80}(?<![.!?]) \n (?=.{,60}$) )?
        ^(?!>) .* [:：]\ * \n+ )?
    (?P<quote> ^>.* (?:\n+>.*)* )"""
)
_WROTE = re.compile(
    r"""(?x) \b (?:wrote|writes|écrit|escribió|scritto|escreveu|napisał|написал|пишет)\S{,3}\s?:
    | \b (?:schrieb|schreef|skrev) \b | 写道 | @\S+>\s?[:：]"""
)
_ONLY_GREETING = re.compile(r"(?i)|.{,40}[,:]|(?:hi|hey|hello|dear|hallo|bonjour|hola)\b[\w ]{,30}")
_MORE_THAN = re.compile(r"> ?[$€£]?\d.*")
_SIGNATURE = re.compile(r"(?m)^--[ \xa0]$(?:\n(?!(?i:p\.? ?s\b)).+){,8}")
_DEVICE = re.compile(r"(?m)^(?:Sent from my|Get Outlook for)(?: i?[A-Z]\w+| phone){1,3}$")
_PARTING = re.compile(
    r"""(?mix) ^ (?: -- | (?:[^\W\d]+\ ){,2}
      (?: regards | wishes | best | thanks | thank\ you | cheers | sincerely | yours | cordialement
        | gr[üu](?:ß|ss)(?:en?)? | saludos? | saluti | groet(?:en)? | hälsningar | hilsen ) ,? )
    \s+ (?P<name> [^\W\d][\w .'-]{,40} ) $"""
)


def own_text(text: str, envelope: Envelope) -> str:
    """Only a reply quotes earlier mail. What another message quotes or forwards is its content."""
    text = _without_headers(_without_quotations(text, envelope), envelope)
    text = _without_signature(text, envelope.sender)
    return re.sub(r"\n\s*\n", "\n\n", text).strip()


def holds_sentence(text: str) -> bool:
    """Whether `text` has a stop after words in lower case, as no name, title or address has."""
    return bool(_SENTENCE.search(text))


def _without_quotations(text: str, envelope: Envelope) -> str:
    """A quotation is the sender's own above "On ..., Ann wrote:", or under a line of their own."""
    if not text.startswith(">") and "\n>" not in text:
        return text
    attributions = [
        found.start()
        for found in _QUOTATION.finditer(text)
        if envelope.is_reply and _is_attribution(found["above"] or "", envelope)
    ]
    attributed, first = set(attributions), min(attributions, default=0)

    def kept(found: re.Match[str]) -> str:
        above, quote = found["above"] or "", found["quote"]
        if found.start() in attributed:
            return ""
        if _MORE_THAN.fullmatch(quote):  # "> 5 mm"
            return found[0]
        if envelope.is_reply and not above and found.start() >= first:
            return ""
        return above + re.sub(r"(?m)^>[> ]*", "", quote)

    return _QUOTATION.sub(kept, text)


def _without_signature(text: str, sender: str) -> str:
    def kept_below_mark(found: re.Match[str]) -> str:
        """A sender may also part two paragraphs with the mark, and then no name follows it."""
        below = found[0].partition("\n")[2]
        is_signed = any(_is_named_in(word, sender) for word in below.split()[:3])
        return "" if is_signed or not holds_sentence(below) else f"\n{below}"

    def kept_of_parting(found: re.Match[str]) -> str:
        return "" if _is_named_in(found["name"], sender) else found[0]

    text = _SIGNATURE.sub(kept_below_mark, _DEVICE.sub("", text))
    return _PARTING.sub(kept_of_parting, text)


def _is_attribution(line: str, envelope: Envelope) -> bool:
    """Whether a mail program wrote `line`. None writes "The inspector wrote:"."""
    if not (verb := _WROTE.search(line)) or holds_sentence(line):
        return False
    if "@" in line:
        return True
    if re.search(r"\b(?!you|via)[a-z]+ wrote", line):
        return False
    name = line[: verb.start()].rpartition(",")[2]
    return bool(re.search(r"\d:\d\d|^On .*, ", line)) or _is_named_in(name, envelope.recipients)


def _is_named_in(name: str, header: str) -> bool:
    words = set(re.findall(r"\w+", name.casefold()))
    return bool(words) and words <= set(re.findall(r"\w+", re.sub(r"@\S+", "", header).casefold()))


def _without_headers(text: str, envelope: Envelope) -> str:
    """`text` without other messages' headers, and without the earlier message below an answer."""
    pieces, start = [], 0
    for headers in _HEADERS.finditer(text):
        if holds_sentence(text[headers.start() : headers.start("subject")]):
            continue
        subject = _PREFIXES.sub("", headers["subject"]).strip()
        is_same_thread = bool(subject) and _PREFIXES.sub("", envelope.subject).startswith(subject)
        if not (is_same_thread or re.search(r"[^\W_]", headers["rule"] or "")):
            continue
        pieces.append(above := text[start : headers.start()])
        start = headers.end()
        is_answered_above = not _ONLY_GREETING.fullmatch(above.strip())
        is_first = len(pieces) == 1 and "forward" not in (headers["rule"] or "").lower()
        is_quoted = envelope.is_reply and is_same_thread and is_first
        if is_quoted and is_answered_above and not _ANSWERS_BELOW.search(above):
            return above
    return "\n\n".join([*pieces, text[start:]])
