"""Put a drop capital back at the start of its word."""

import re
from collections.abc import Sequence

from sumfw.toolkit.spelling import is_english

from .layout import Line, body_size

_CAPITAL = re.compile(r"[\"“‘«„]? ?[^\W\d_]['’]?")
_LARGER = 1.6


def with_capitals_joined(page: Sequence[Line]) -> list[Line]:
    """`page`, with each large letter joined to the first of the lines that stand beside it."""
    lines = list(page)
    large = _LARGER * body_size(page) if page else 0
    for capital in page:
        if not (
            capital.size > large and _CAPITAL.fullmatch(capital.text) and capital.text.isupper()
        ):
            continue
        beside = sorted(
            (line for line in lines if _is_beside(line, capital)), key=lambda line: -line.baseline
        )
        if beside and not beside[0].text[:2].istitle():  # Else it is a label, as in an index.
            first = beside[0]
            text = capital.text + " " * _is_a_word(capital, beside) + first.text
            lines[lines.index(first)] = first._replace(text=text, left=capital.left)
            lines.remove(capital)
    return lines


def _is_beside(line: Line, capital: Line) -> bool:
    is_level = -0.35 * capital.size < line.baseline - capital.baseline < 0.8 * capital.size
    is_next = -line.size < line.left - capital.right < 2 * line.size
    return is_level and is_next and capital.size > _LARGER * line.size


def _is_a_word(capital: Line, beside: Sequence[Line]) -> bool:
    """Whether it is the "A" of "A storm", and not of "After"."""
    first = beside[0]
    if len(beside) > 1 and first.left - beside[1].left > 0.15 * first.size:  # A space is printed.
        return True
    letter, rest = capital.text[-1], re.split(r"\W", first.text)[0]
    return (
        letter in "AI"
        and not is_english(letter + rest)
        and (not rest.isalpha() or is_english(rest))
    )
