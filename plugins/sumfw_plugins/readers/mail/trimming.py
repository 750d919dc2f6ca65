"""Leave out what is surely earlier mail or a signature. Whatever may be the sender's own stays."""

import re
from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

# The headers of another message, as Outlook quotes them and as every program forwards them.
_COLON = r"\*?\s?[:：]\*?"  # A header's name may be in *bold*.
_HEADER = re.compile(rf" *\*?[\w -]{{1,12}}{_COLON}")
_FROM = re.compile(rf"\b(?:From|Von|De|Da|Van|Från|Fra|Od|От|发件人|差出人){_COLON}")
_SUBJECT = re.compile(
    r"\b(?:Subject|Betreff|Objet|Asunto|Oggetto|Assunto|Onderwerp|Ämne|Emne|Temat|Тема|主题|件名)"
    rf"{_COLON}(.*)"
)
_RULE = re.compile(r" ?[-_]{4}|Begin forwarded message:")
_FIRST_HEADER = re.compile(
    rf"{_RULE.pattern}|[ *]*(?:{_FROM.pattern}|{_SUBJECT.pattern}|Date: .*\d:\d\d:\d\d)"
)
_LAST_HEADER = re.compile(rf"^(?:To|Cc|Date|Datum|Reply-To): |{_FROM.pattern}|{_SUBJECT.pattern}")
_PREFIXES = re.compile(r"^(?:\s*(?:\[[^\]]*\]|\w{2,6} ?[:：]))*\s*")  # "Re: [list] "

# The line above a quotation: "On 3 March 2025 at 09:00, Ann <ann@port.example> wrote:".
_COLONS = ":", "："
_DATE = re.compile(r"\d\D.{,40}(?:\d:\d\d|\d{4}|/\d\d)|^On \w+day,")  # Not a time or year alone.
_DESCRIBED = re.compile(r"\b(?:an?|the|my|y?our|his|her|their) (?:[^\W\d]+ ){1,4}$")  # No name.
_YEAR = re.compile(r"\b\d{4}\b(?!@)")
_WROTE = re.compile(
    r"""(?x) \b (?:wrote|writes|écrit|escribió|scritto|escreveu|napisał|написал|пишет)\S{,3}\s?:
    | \b (?:schrieb|schreef|skrev) \b | 写道 | @\S+>\s?[:：]"""
)

# How a sender announces answers inside the earlier mail.
_BELOW = "below(?! the )|unten|ci-dessous|abajo|sotto|abaixo|hieronder|nedan|nedenfor|poniżej|ниже"
_ANSWERS = "answers|comments|replies|responses"
_POINTS_BELOW = re.compile(rf"(?i)\b(?:{_BELOW})\b")
_NAMES_ANSWERS = re.compile(rf"(?i)\b(?:{_ANSWERS}|in your \w+|in line)\b")
_ANSWERS_INSIDE = re.compile(
    rf"""(?ix) \b (?: in-?line | interleaved | embedded | highlighted | (?:{_ANSWERS}).{{,20}}below
    | in\ (?:red|blue|green|bold|colou?r|caps|capitals|italics|brackets|the\ text) ) \b"""
)
# "[Bo]", "<BL>" or "BL:", at the start of a line or after a sentence.
_TAG = re.compile(r"(?:^|[.?!] )\W{,12}(\w[\w .]{,40}?) ?(?:[\])>:]| [-–]):? *\w")
_SENTENCE = re.compile(r"\w [a-zß-ÿа-я]{2,}(?: \w+){,3}[.!?](?: +[A-ZÀ-ÞА-Я]| *$)|[。！？]")
_ONLY_GREETING = re.compile(r"(?i)|.{,40}[,:]|(?:hi|hey|hello|dear|hallo|bonjour|hola)\b[\w ]{,30}")
_ARROW = re.compile(r"(?:[-=]>|[→⇒]) *\w")
# The gap between a question and what is no further question, parting word or name.
_ANSWER = re.compile(r"(?m)[?？](\s+)(?=.*(?:\d|[.!。]$)|(?:\S+ ){3}.*[^?？,\s]$)")
_BRIEF = 12  # The most words of a reply that may only lead on to its answers.

# Signatures.
_POSTSCRIPT = re.compile(r"(?i)p\.? ?s\b")
_DEVICE = re.compile(r"(?:Sent from my|Get Outlook for)(?: i?[A-Z]\w+| phone){1,3}")
_PARTING = re.compile(
    r"""(?ix) -- | (?:[^\W\d]+\ ){,2}
    (?: regards | wishes | best | thanks | thank\ you | cheers | sincerely | yours | cordialement
      | gr[üu](?:ß|ss)(?:en?)? | saludos? | saluti | groet(?:en)? | hälsningar | hilsen ) ,?"""
)

_CITATION = 600  # The most characters that a sender is taken to cite from elsewhere.
_HEADER_LINES, _SIGNATURE_LINES = 30, 8


class Envelope(NamedTuple):
    """What is known of a message besides its text."""

    subject: str
    sender: str
    recipients: str
    is_reply: bool
    has_coloured_words: bool = False
    """Whether the body changes colour inside a paragraph, as an answer typed into a line does."""


class Line(NamedTuple):
    """A line that is not blank, or a paragraph of HTML."""

    number: int
    """A gap between two numbers is a blank line."""
    text: str
    depth: int = 0
    """The number of quotations around it. The text keeps a ">" that may mean "more than"."""


def trim(lines: Sequence[Line], envelope: Envelope) -> list[Line]:
    """Return the sender's own lines. Only a reply quotes earlier mail; other quotations stay."""
    if envelope.is_reply and any(line.depth for line in lines):
        lines = _drop_quotations(lines, envelope)
    return _drop_signature(_drop_earlier_messages(lines, envelope), envelope.sender)


def holds_sentence(text: str) -> bool:
    """Return whether `text` has a stop after words in lower case, unlike a name or an address."""
    return bool(_SENTENCE.search(text))


def _join(lines: Sequence[Line]) -> str:
    return " ".join(line.text.strip() for line in lines)


def _is_named_in(name: str, header: str) -> bool:
    """Return whether each word of `name` is in `header`, its domains aside."""
    words, known = (re.findall(r"@\S+|(\w+)", each.casefold()) for each in (name, header))
    return any(words) and set(words) <= set(known)


def _drop_quotations(lines: Sequence[Line], envelope: Envelope) -> list[Line]:
    """Return `lines` without the quotations that are earlier mail and hold no answer.

    Earlier mail starts under "On ..., Ann wrote:", or else at the first quotation that cannot be
    a citation. One that the sender introduces with a colon is always a citation.
    """
    own = [line for line in lines if not line.depth]
    has_attribution = any(_is_attribution(line.text, envelope) for line in own)
    last_sentence = next((line.number for line in reversed(own) if holds_sentence(line.text)), -1)
    announces_answers = _ANSWERS_INSIDE.search(_join(own))
    kept: list[Line] = []
    has_begun = False
    for is_quoted, group in groupby(lines, lambda line: line.depth > 0):
        run = list(group)
        is_attributed = is_quoted and _pop_attribution(kept, envelope)
        is_own = _join(kept[-1:]).endswith(_COLONS) or run[0].text.startswith(">")
        if not is_quoted or (is_own and not is_attributed):
            kept += run
        elif has_begun or is_attributed or not (has_attribution or _may_be_cited(run, kept)):
            has_begun = True
            latest = [line for line in run if line.depth == 1]
            # If answers are announced, and none stands below the quotation, they are inside it.
            is_announced = announces_answers and last_sentence < run[0].number
            if is_announced or _holds_tag(latest, envelope.sender):
                kept += latest
        else:
            kept += run
    return kept


def _pop_attribution(lines: list[Line], envelope: Envelope) -> bool:
    """Remove "On ..., Ann wrote:" from the end of `lines`, and return whether it was there."""
    last = lines[-2:]
    # Gmail wraps one that has an address, and then the year is on its first line.
    years = [bool(_YEAR.search(line.text)) for line in last]
    if not (years == [True, False] and "@" in _join(last) and last[0].number + 1 == last[1].number):
        last = last[-1:]
    if is_found := _is_attribution(_join(last), envelope):
        del lines[-len(last) :]
    return is_found


def _is_attribution(text: str, envelope: Envelope) -> bool:
    """Return whether a mail program wrote `text`. None writes "The inspector wrote:"."""
    verb = text.rstrip().endswith(_COLONS) and _WROTE.search(text)
    if not verb or holds_sentence(text):
        return False
    name = text[: verb.start()].rpartition(",")[2]
    is_dated = bool(_DATE.search(text)) and not _DESCRIBED.search(name)
    return "@" in text or is_dated or _is_named_in(name, envelope.recipients)


def _may_be_cited(quoted: Sequence[Line], above: Sequence[Line]) -> bool:
    """Return whether it is short, follows more than a greeting, and shows no sign of mail."""
    opens_reply, text = _ONLY_GREETING.fullmatch(_join(above[:3])), _join(quoted)
    names_writer = "@" in quoted[0].text and _WROTE.search(quoted[0].text)  # As in Apple Mail.
    has_sender = names_writer or "@" in _join(above[-1:]) or _FROM.search(text)
    is_nested = len({line.depth for line in quoted}) > 1
    return not (opens_reply or has_sender or is_nested or len(text) > _CITATION)


def _holds_tag(lines: Sequence[Line], sender: str) -> bool:
    """Return whether some words in `lines` are marked with the sender's name or initials."""
    initials = "".join(word[0] for word in sender.partition("<")[0].strip(' "').upper().split())
    found = (tag for line in lines for tag in _TAG.findall(line.text) if tag[1:])  # Not "b)".
    tags = (tag.replace(".", "").upper() for tag in found)
    return any(tag in (initials, initials[::-1]) or _is_named_in(tag, sender) for tag in tags)


def _drop_earlier_messages(lines: Sequence[Line], envelope: Envelope) -> list[Line]:
    """Return `lines` without other messages' headers, and the earlier messages below a reply."""
    messages: list[list[Line]] = [[]]
    is_thread, at = False, 0
    while at < len(lines):
        may_open = _FIRST_HEADER.match(lines[at].text)
        if headers := _find_headers(lines[at : at + _HEADER_LINES], envelope) if may_open else []:
            if len(messages) == 1 and "forward" not in headers[0].text.lower():
                is_thread = envelope.is_reply and _has_same_subject(headers, envelope)
            messages.append([])
        else:
            messages[-1].append(lines[at])
        at += len(headers) or 1
    own, above = messages[0], _join(messages[0])
    if is_thread and not (_POINTS_BELOW.search(above) or _ONLY_GREETING.fullmatch(above)):
        return own + messages[1] if _may_hold_answers(messages[1], above, envelope) else own
    return [line for message in messages for line in message]


def _may_hold_answers(earlier: Sequence[Line], above: str, envelope: Envelope) -> bool:
    """Return whether the sender may have typed into `earlier`, which Outlook does not mark."""
    text, is_brief = "\n".join(line.text.strip() for line in earlier), len(above.split()) <= _BRIEF
    return bool(
        envelope.has_coloured_words
        or _ANSWERS_INSIDE.search(above)
        or _NAMES_ANSWERS.search(above)
        or _ARROW.search(text)
        or any(is_brief or "\n" in gap for gap in _ANSWER.findall(text))
        or _holds_tag(earlier, envelope.sender)
    )


def _find_headers(lines: Sequence[Line], envelope: Envelope) -> Sequence[Line]:
    """Return the opening `lines` if they are a message's headers, and not a journey's "From:"."""
    block = [lines[0], *takewhile(_may_be_header, lines[1:])]
    while block and (not _LAST_HEADER.search(block[-1].text) or _FROM.findall(_join(block))[1:]):
        block.pop()
    if not (_FROM.search(text := _join(block)) and _SUBJECT.search(text)):
        return []
    is_titled = _RULE.match(text) and any(map(str.isalpha, lines[0].text))
    return block if is_titled or _has_same_subject(block, envelope) else []


def _has_same_subject(headers: Sequence[Line], envelope: Envelope) -> bool:
    stated = _SUBJECT.findall("\n".join(line.text.strip() for line in headers))[0]
    subject = _PREFIXES.sub("", stated).strip()
    return bool(subject) and _PREFIXES.sub("", envelope.subject).startswith(subject)


def _may_be_header(line: Line) -> bool:
    """Return whether it is a header, or more of the addresses in one."""
    is_header = _HEADER.match(line.text) or "@" in line.text or ";" in line.text
    return bool(_SUBJECT.search(line.text) or (is_header and not holds_sentence(line.text)))


def _drop_signature(lines: Sequence[Line], sender: str) -> list[Line]:
    """Return `lines` without what follows "-- ", a parting with the sender's name, or a device."""
    dropped = {line for line in lines if _DEVICE.fullmatch(line.text)}
    for at, line in enumerate(lines[:-1]):
        if line.text in ("-- ", "--\xa0"):
            below = enumerate(lines[at + 1 : at + 1 + _SIGNATURE_LINES], line.number + 1)
            paragraph = (each for number, each in below if each.number == number)
            block = [*takewhile(lambda each: not _POSTSCRIPT.match(each.text), paragraph)]
            is_signed = any(_is_named_in(word, sender) for word in _join(block).split()[:3])
            is_prose = any(holds_sentence(each.text) for each in block)
            dropped.update([line, *block] if is_signed or not is_prose else [line])
        elif _PARTING.fullmatch(line.text.strip()) and _is_named_in(lines[at + 1].text, sender):
            dropped.update(lines[at : at + 2])
    return [line for line in lines if line not in dropped]
