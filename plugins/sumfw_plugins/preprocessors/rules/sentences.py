"""Cut a block of text into sentences.

sentencex proposes the cuts, since it knows each language's stops and abbreviations. It is not shown
quotation marks or brackets, because one that is never closed makes it glue sentences together. We
add the cuts that it misses, and drop those that fall inside a sentence, a short quotation or code.
"""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate, pairwise

import sentencex

from sumfw.toolkit.punctuation import CLOSERS, NOTE_MARK, STOPS, ends_sentence
from sumfw.toolkit.words import stop_words

from .abbreviations import find_final_dots, is_abbreviated

QUOTATION = 240  # A quotation or bracket of up to this many characters is never cut.
_VIEW = 24  # The characters looked at on either side of a stop.
_THAI_SENTENCE = 60  # Characters.

_LETTER = r"[^\W\u3000-\u9fff]"  # Of a script that puts spaces around its quotations.
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹†‡"
_RAISED_NOTES = re.compile(rf"[{STOPS}][{re.escape(CLOSERS)}]*([{_RAISED}][{_RAISED},˒⁻–-]*)$")
# A footnote's mark, even one that has lost its formatting.
_NOTE = rf"(?:{NOTE_MARK}|(?<=[a-z]{{4}}\.)\d{{1,3}}(?=\s[A-Z])|\*+(?=\s))"

_STOP = re.compile(f"[{STOPS}]")
_HIDDEN = re.compile(rf"""["'`“”„‘’‚«»‹›()\[\]「」『』（）](?!(?<=\w['’"]){_LETTER})""")
_MISSED_STOP = re.compile(
    rf"""[.…!?] (?:
        [{re.escape(CLOSERS)}]{{,3}} (?={_NOTE})
      | (?<=[^\[(]…) (?=["”’»]?\s+["“‘«]?[A-ZÀ-ÞΑ-ΩА-Я])  # An ellipsis, but not […].
      | (?<=\w.) [.!?]++ (?=\s+I\b)
    )""",
    re.VERBOSE,
)
_CLOSING = re.compile(
    rf"""(?: [”’)\]」』）】》{STOPS}] | ["'“‘»«›‹](?![^\W{_RAISED}]) | \s[»›”](?!\w)
           | \s"(?=\s*$|\s\s) | {_NOTE}
         ){{,12}}  # Unbounded, a run of such marks would be read again from each stop in it.
    """,
    re.VERBOSE,
)
# Each opening mark, then those that may close it.
_PAIRS = '() [] （） 「」 『』 «» »«» ‹› ›‹ ”” ""”“ “”" „“”" ‚‘’'
_PAIRED = "|".join(
    f"{opener}[^{opener}{closers}]{{1,{QUOTATION}}}+[{closers}]"
    for opener, closers in (map(re.escape, (pair[0], pair[1:])) for pair in _PAIRS.split())
)
# Most single marks are apostrophes: '98, 'em, 'Tis, 's-Hertogenbosch, the pilots' union.
_SINGLY_QUOTED = rf"""['‘] (?!Tis|Twas) [A-Z]
    (?: (?!\s['‘][A-Za-z]{{2}}) [\s\S] ){{,{QUOTATION}}}?  # No other quotation opens in it.
    (?: [^\ss]['’](?!\w) | s['’][.,] )"""
_ENCLOSED = re.compile(
    rf"""(?=[^\w\s.,]) (?<![.,!?]) (?<!{_LETTER}) (?:
        (?:{_PAIRED}) (?!{_LETTER})
      | {_SINGLY_QUOTED}
      | `` [^`]{{1,{QUOTATION}}}? ''                              # As wire copy quotes.
      | (?<!`) (`{{1,3}}) (?:(?!'')[^`]){{1,{QUOTATION}}} \1 (?![`\w])  # Code.
    )""",
    re.VERBOSE,
)
_OPENERS = """i you he she it we they there this these the my our your if but so also plus maybe
    just please thanks what how no not do don very"""
# What opens a sentence even in lower case: such a word, a name like eBay, or an address.
_OPENS = re.compile(rf"(?:{'|'.join(_OPENERS.split())})\b|\w+(?:[A-Z\d@]|[.:]\S)")
_INDIC_ABBREVIATION = re.compile(r"(?<=[\u0900-\u0b7f\u200b])\.(?!\.)")
_THAI_PHRASE = re.compile("(?<=[\u0e01-\u0e45\u0e47-\u0e4e\u0e81-\u0ece]) +(?=[\u0e01-\u0ec4])")


def split_sentences(text: str, start: int, end: int, language: str) -> list[tuple[int, int]]:
    """Return the spans of the sentences of `text[start:end]`, without their raised note marks."""
    block = text[start:end]
    if language == "en" and not _has_inner_stop(block):
        return [(start, end)]  # Most paragraphs of a news report are one sentence.
    cuts = _cut_thai(block) if language in ("th", "lo") else _cut(block, language)
    spans = []
    for previous, cut in pairwise([*cuts, len(block)]):
        if piece := block[previous:cut].lstrip():
            first, piece = start + cut - len(piece), piece.rstrip()
            notes = piece[-1] in _RAISED and _RAISED_NOTES.search(piece, len(piece) - _VIEW)
            spans.append((first, first + (notes.start(1) if notes else len(piece))))
    return spans


def _has_inner_stop(block: str) -> bool:
    inner = block.rstrip(".!?\"'”’)")
    is_plain = inner.isascii() or not _STOP.search(inner)
    return "." in inner or "?" in inner or "!" in inner or not is_plain


def _cut(text: str, language: str) -> list[int]:
    """Return the offsets at which a sentence starts."""
    cuts = [0]
    for stop in _find_stops(text, language):
        if stop > cuts[-1]:
            cut = closing.end() if (closing := _CLOSING.match(text, stop)) else stop
            before, after = text[max(cuts[-1], cut - _VIEW) : cut], text[cut : cut + _VIEW]
            if not _continues(before, after, language, text):
                cuts.append(cut)
    for enclosed in _ENCLOSED.finditer(text) if len(cuts) > 1 else ():
        del cuts[bisect_right(cuts, enclosed.start()) : bisect_left(cuts, enclosed.end())]
    return cuts


def _find_stops(text: str, language: str) -> list[int]:
    """Return the offsets after the marks that may end a sentence, in order."""
    bare = _HIDDEN.sub(" ", text).replace("\n", " ").replace("\r", " ")
    if "।" in text:  # Where a danda ends sentences, a dot abbreviates.
        bare = _INDIC_ABBREVIATION.sub("-", bare)
    # JSON allows lone surrogates, which sentencex refuses.
    pieces = sentencex.segment(language, bare.encode(errors="replace").decode())
    starts = accumulate(map(len, pieces), initial=0)
    stops = [start + len(piece.rstrip()) for start, piece in zip(starts, pieces[:-1], strict=False)]
    stops += [stop.end() for stop in _MISSED_STOP.finditer(text)]
    return sorted(stops + find_final_dots(bare, language))


def _continues(before: str, after: str, language: str, block: str) -> bool:
    """Return whether a sentence plainly goes on past the stop that ends `before`."""
    *earlier, word = before.split()
    following = after.lstrip()
    if not following or following[0] in ",;:،，、":
        return True
    if following[0].islower() and not block[0].islower():
        # "Why?" he asked; 7. července; wait... and see
        if not word[:-1].isalpha() or (len(word) <= 4 and language != "en"):
            return True
        is_name = word[0].isupper() and word[-1] in "!?" and bool(earlier)
        # Whoever leaves out the last stop may leave out a capital too.
        is_careful = ends_sentence(block) or block.endswith(":")
        if is_name or (is_careful and not _OPENS.match(following)):
            return True
    if word[-1] != ".":
        return after.startswith(("と", "って")) and word[-1] in CLOSERS
    if following == after:
        return _is_one_word(before, after, language)
    return is_abbreviated(before, following, language)


def _is_one_word(before: str, after: str, language: str) -> bool:
    """Return whether a dot with no space is inside a word, as in "Σ.Ε.Δ." and not "held.Crews"."""
    *earlier, head = before[:-1].split() or [""]
    tail, *later = after.split()
    if len(head.rpartition(".")[2]) <= 2 or "." in tail[:3] or tail[0].isdigit() or tail.isupper():
        return True
    stop = stop_words(language)
    if tail.lower() in stop or not (head[-1].isalnum() and (head + tail).isascii()):
        return False
    # A name from code is a noun, so a function word or a mark is near it: "a shop.Basket that".
    is_plain = head.isalpha() and tail.isalpha() and tail.istitle() and earlier and later
    is_noun = not stop.isdisjoint([*map(str.lower, earlier[-1:]), *later[:1]])
    return not is_plain or is_noun or earlier[-2:-1] in (["a"], ["an"])


def _cut_thai(text: str) -> list[int]:
    """Return where sentences start in Thai or Lao, in which a space ends a phrase or a sentence."""
    cuts = [0]
    for space in _THAI_PHRASE.finditer(text, 0, len(text) - _THAI_SENTENCE // 2):
        if space.start() - cuts[-1] >= _THAI_SENTENCE:
            cuts.append(space.start())
    return cuts
