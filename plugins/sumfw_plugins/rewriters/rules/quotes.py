"""Find quotations, which no rewriter may change."""

import re

from sumfw import Sentence

_REACH = 1000  # Characters. A quotation may have opened some sentences before.
_MAY_BE_A_MARK = re.compile("[`“«„‘「\"'”»」’\n]")
_MARK = re.compile(
    r"""(?P<opens>``|[“«„‘「]|(?<![^\s(\[])["'](?=[^\W\d]|[.\[$])|(?<![^\s(\[])"(?=\S))"""
    r"""|''|["”»」]|(?<=[^s\s])['’](?!\w)|\n\s*\n|\n(?<=[.!?]\n)"""
)


def is_quoted(sentence: Sentence, at: int) -> bool:
    """Whether the place `at` in the sentence's text is within quotation marks."""
    earlier = sentence.document.text[max(0, sentence.start - _REACH) : sentence.start]
    text = earlier + sentence.text
    places = [found.start() for found in _MAY_BE_A_MARK.finditer(text, 0, len(earlier) + at)]
    last = next(filter(None, (_MARK.match(text, place) for place in reversed(places))), None)
    return bool(last and last["opens"])
