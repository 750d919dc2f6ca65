"""Captions and transcripts: WebVTT and SRT."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import attrs

import sumfw
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.reading import author_of
from sumfw.toolkit.text import UNSPACED, count_words

from ..content.dates import Dated
from ..content.decoding import decode_source
from ..content.markup import check_markup, join_lines, unescape
from .speakers import Cue, Line, find_speakers

_PHRASE = 20  # The words after which captions that have no stops are cut, at the end of a line.
_INTERJECTION = 5  # The most words of others, such as "Mhm, right.", that surely end no turn.
_NEAR = 2  # The cues on either side that show whether one rolls.
_TIMING = re.compile(r"(?m)^(?=.*\d ?--> ?\d).*\n(?=.*\S)")
_VOICE = re.compile(r"(?<!\w)<v(?:\.[^\s>]*)?\s+([^<>]*)>")
# Only what players take for a tag, so that "x<y and y>z" stays.
_TAG = re.compile(
    r"""(?ix) <rt>[^<]* | <s>[^<]*</s> | <[\d:.]{5,}> | \{\\[^{}]*\} | <lang\ [\w-]+>
    | </? (?:[biucv]|em|strong|ruby|rt|lang|font|span) (?:\.[\w.\#-]+)? (?:\ [\w-]+\ ?=[^<>]*)? >"""
)
_SOUND = re.compile(r"(?i)[\[(] ?(?:music|applause|laugh\w+) ?[\])]|[♪♫]")
_WORD_START = re.compile(rf"(?<!\S)\S|[{UNSPACED}]")
_WORD_END = re.compile(rf"$|[\W{UNSPACED}]")
_UNSPACED_BREAK = re.compile(rf"(?<=[{UNSPACED}、。，])\n(?=[{UNSPACED}])")
# What may be an abbreviation, an ordinal or a pause.
_DOUBTFUL_END = re.compile(r"(?:\b(?:\w\w?|[A-Z]\w\w|\d+)\.|\.\.|…)$")
# A line break, or a turn that opens inside a line.
_BREAK = re.compile(
    r"""(?x) \n | <br\ ?/?> | \ (?=>>+\ ?[A-Z])
    | (?:(?<=[!?])|(?<=[a-z]{3}\.)(?<!Prof\.)|(?<=\d\.))
      \ (?=[-–—]\ ?[A-Z]|(?:[A-Z][\w'’]*\ ?){1,3}:\ )"""
)


@attrs.frozen
class Captions(Dated):
    """Read WebVTT or SRT captions as running text, with the speakers' names and without times.

    >>> vtt = b"WEBVTT\\n\\n00:01.000 --> 00:04.000\\n<v Ann>The dam\\nheld."
    >>> Captions().read(sumfw.Source("call.vtt", vtt, "vtt"))[0].text
    'Ann: The dam held.'
    """

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        timed = _parse_cues(source)
        cues, lasting = find_speakers([[*_split_cue(cue.raw_text)] for cue in timed])
        at_once = [False, *(one.end == other.start for one, other in pairwise(timed))]
        lines = list(_drop_repeats(cues, at_once))
        closes_voices = any("</v>" in cue.raw_text for cue in timed)
        passages = _join_lines(lines, set() if closes_voices else lasting)
        text = "\n\n".join(passage.text for passage in passages if passage.lines)
        speakers = author_of([line.speaker for line in lines])
        date = self.choose_date(source)
        return [sumfw.Document(text, source.name, None, date, source.url, author=speakers)]


def _parse_cues(source: sumfw.Source) -> list[Any]:
    """Return the cues, each with its times and its tagged text."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    text = decode_source(source).lstrip()
    check_markup(len(text))
    kind = "vtt" if text.startswith("WEBVTT") else "srt"
    # In WebVTT, a line of spaces is part of its cue.
    lines = [line.rstrip() if kind == "srt" else line for line in text.split("\n")]
    try:
        cues = webvtt.from_buffer(lines, format=kind).captions
    except (MalformedCaptionError, MalformedFileError) as error:
        raise sumfw.UserError(f"damaged, or not WebVTT or SRT captions ({error})") from error
    if (lost := len(_TIMING.findall(text)) - len(cues)) > 0:
        sumfw.warn(f"{source.name}: passed over {lost} of its captions, whose times are damaged")
    return cues


def _split_cue(marked: str) -> Iterator[Line]:
    """Yield a cue's lines without tags and music. The first line of a voice has its name."""
    pieces = ["", *_VOICE.split(marked)]
    for voice, span in zip(pieces[::2], pieces[1::2], strict=True):
        speaker = join_lines(unescape(voice)) or None
        for line in _BREAK.split(_SOUND.sub("", unescape(_TAG.sub("", span)))):
            if text := join_lines(line):
                yield Line(text, speaker)
                speaker = None


def _drop_repeats(cues: Sequence[Cue], at_once: Sequence[bool]) -> Iterator[Line]:
    """Yield the lines of all cues, less what a rolling cue carries over from the one before it.

    People repeat words too. So a cue rolls only if most of those around it overlap, or if it
    follows the last one `at_once` and opens with a whole line of that one.
    """
    overlaps = [_find_overlap(before, cue) for before, cue in pairwise([[], *cues])]
    sizes = [count_words(overlap) if overlap else 0 for overlap in overlaps]
    for at, (cue, overlap) in enumerate(zip(cues, overlaps, strict=True)):
        near = sizes[max(1, at - _NEAR) : at + _NEAR + 1]
        long = [size for size in near if size > 1]
        is_amid_others = 2 * len(long) > len(near) and sum(long) > 3
        has_line = overlap and at_once[at] and cue[0].text in (line.text for line in cues[at - 1])
        repeated = len(overlap) if is_amid_others or has_line else 0
        for line in cue:
            if repeated <= 0:
                yield line
            elif rest := line.text[repeated:].lstrip():
                yield Line(rest)
            repeated -= len(line.text) + bool(line.text)


def _find_overlap(before: Cue, cue: Cue) -> str:
    """Return the most words that end `before` and open `cue`, unless another speaker says them."""
    if cue and cue[0].speaker not in {None, *(line.speaker for line in before)}:
        return ""
    shown, text = (" ".join(line.text for line in each if line.text) for each in (before, cue))
    for start in _WORD_START.finditer(shown, len(shown) - 500):
        tail = shown[start.start() :]
        if text.startswith(tail) and _WORD_END.match(text, len(tail)):
            return tail
    return ""


@attrs.define
class _Passage:
    """Lines of one speaker that end with a sentence. Each passage repeats the speaker's name."""

    speaker: str
    lines: list[str] = attrs.Factory(list)
    words: int = 0

    @property
    def text(self) -> str:
        said = _UNSPACED_BREAK.sub("", "\n".join(self.lines)).replace("\n", " ")
        return f"{self.speaker}: {said}" if self.speaker else said

    @property
    def is_unfinished(self) -> bool:
        last = self.lines[-1] if self.lines else "."
        return not ends_sentence(last) or last.endswith(("...", "…"))


def _join_lines(lines: Sequence[Line], lasting: set[str]) -> list[_Passage]:
    """Return the passages. A speaker who is `lasting` also says what follows without a label."""
    # Automatic captions have no stops, and would be one endless sentence.
    has_stops = 20 * sum(ends_sentence(line.text) for line in lines) >= len(lines)
    passages = [current := _Passage("")]
    for line in lines:
        opens_turn = line.speaker == "" or line.speaker not in (None, current.speaker)
        is_lower = has_stops and line.text.lstrip(".…-–— ")[:1].islower()
        may_resume = opens_turn if line.speaker else is_lower and not current.is_unfinished
        if may_resume and (interrupted := _find_interrupted(passages, line, is_lower)):
            current = interrupted
        elif opens_turn:
            passages.append(current := _Passage(line.speaker or ""))
        if _is_complete(current, line.text, has_stops):
            speaker = current.speaker if line.speaker or current.speaker in lasting else ""
            passages.append(current := _Passage(speaker))
        if line.text:
            current.lines.append(line.text)
            current.words += count_words(line.text)
    return passages


def _find_interrupted(passages: Sequence[_Passage], line: Line, is_lower: bool) -> _Passage | None:
    """Return the passage that others interrupted, if two of three signs say that `line` resumes it.

    The signs are that it lacks a stop, that the others said little, and that `line` `is_lower`.
    """
    between = passages[-1].words
    for passage in reversed(passages[-5:-1]):
        is_brief = between <= _INTERJECTION
        if not line.speaker and passage.is_unfinished and is_brief:
            return passage
        if line.speaker and passage.speaker == line.speaker:
            # A very short turn often lacks its stop, and is complete all the same.
            is_cut_off = passage.is_unfinished and (is_lower or passage.words > 3)
            return passage if is_cut_off + is_brief + is_lower >= 2 else None
        between += passage.words
    return None


def _is_complete(passage: _Passage, following: str, has_stops: bool) -> bool:
    """Return whether `following` surely opens a sentence. After "Dr." or "3." it may not."""
    if not (passage.lines and following):
        return False
    if not has_stops:
        return passage.words >= _PHRASE
    last = passage.lines[-1]
    return ends_sentence(last) and not (_DOUBTFUL_END.search(last) or following[0].islower())
