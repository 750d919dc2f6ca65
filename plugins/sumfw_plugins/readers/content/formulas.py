"""Superscripts, subscripts and equations in plain text, where 10⁵ must not become 105."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

Shift = Literal["", "^", "_"]
"""On the line, above it or below it."""

_FIGURES = "0123456789+-−–=()"
_SMALL = {
    "^": str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾"),
    "_": str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎"),
}
_NUMBERS = r"[0-9+−–=()-]+(?:, ?[0-9–-]+)*"  # An exponent, or a list of notes.
Run = tuple[str, Shift]


def join_runs(runs: Sequence[Run]) -> str:
    """Return one text, in which what is off the line is marked only if it could be misread.

    >>> join_runs([("10", ""), ("-5", "^"), (" t of CO", ""), ("2", "_")])
    '10⁻⁵ t of CO2'
    """
    if not any(shift for _, shift in runs):
        return "".join([text for text, _ in runs])
    groups = groupby((run for run in runs if run[0]), lambda run: run[1])
    merged = [("".join(text for text, _ in group), shift) for shift, group in groups]
    texts = ["", *(text for text, _ in merged), ""]
    return "".join(
        _write_shifted(text, shift)
        if shift and _misleads(text, shift, texts[at], texts[at + 2])
        else text
        for at, (text, shift) in enumerate(merged)
    )


def _write_shifted(text: str, shift: Shift) -> str:
    """Return `text` in small figures where Unicode has them, and otherwise after ^ or _."""
    if not (core := text.strip()):
        return text
    if re.fullmatch(_NUMBERS, core):
        return text.replace(core, core.translate(_SMALL[shift]))
    return text.replace(core, shift + _bracket(core))


def _bracket(text: str) -> str:
    """Return `text`, in brackets unless it is one term."""
    return text if re.fullmatch(r"\w+(?:[.,]\d+)?|.?|\([^()]*\)", text) else f"({text})"


def _misleads(text: str, shift: Shift, before: str, after: str) -> bool:
    """Return whether `text` could be misread on the line. 1st, CO2, [3] and 1/2 cannot."""
    follows_figure = before[-1:].isdigit()
    if shift == "_":
        return (follows_figure and text[0].isdigit()) or (
            text[-1].isdigit() and after[:1].isdigit()
        )
    if re.fullmatch(_NUMBERS, text.strip()) and re.search(r"\d", text):
        return follows_figure or not after.startswith(("/", "⁄"))
    return follows_figure and bool(re.match(r"[-−–+]?(?:\d|[ijknx]\b)|[-−–]\w", text))


def write_mathml(tag: str, parts: Sequence[str]) -> str:
    """Return the text of a MathML element, given the texts of its children."""
    match tag, parts:
        case "annotation" | "annotation-xml" | "mphantom", _:
            return ""
        case "mfrac", [above, below]:
            return f"{_bracket(above)}/{_bracket(below)}"
        case "msup", [base, above]:
            return _write_scripts(base, "", above)
        case "msub" | "munder", [base, below]:
            return _write_scripts(base, below, "")
        case "msubsup" | "munderover", [base, below, above]:
            return _write_scripts(base, below, above)
        case "msqrt", _:
            return _write_root("", _write_row(parts))
        case "mroot", [base, degree]:
            return _write_root(degree, base)
        case "mfenced" | "mtr", _:
            return f"({', '.join(parts)})"
    return _write_row(parts)


def write_word_math(tag: str, children: Sequence[tuple[str, str]], settings: dict[str, str]) -> str:
    """Return the text of an element of Word's mathematics, given its children and properties."""
    part, parts = dict(children), [text for _, text in children]
    base, below, above = (part.get(name, "") for name in ("e", "sub", "sup"))
    match tag:
        case "f":
            return write_mathml("mfrac", parts)
        case "sSup" | "sSub" | "sSubSup":
            return _write_scripts(base, below, above)
        case "sPre":
            return f" {_write_scripts('', below, above)}{base}"
        case "limLow" | "limUpp":
            return _write_scripts(base, part.get("lim", ""), "")
        case "rad":
            return _write_root(part.get("deg", ""), base)
        case "nary":
            return f"{_write_scripts(settings.get('chr', '∫'), below, above)} {base}"
        case "d":
            inside = settings.get("sepChr", "|").join(parts)
            return settings.get("begChr", "(") + inside + settings.get("endChr", ")")
        case "acc":
            return base + settings.get("chr", "\u0302")
        case "func":
            return " ".join(parts)
        case "mr":
            return ", ".join(parts)
        case "m" | "eqArr" | "oMathPara":
            return "; ".join(parts)
    return _write_row(parts)


def _write_row(parts: Sequence[str]) -> str:
    """Return `parts` joined. The 3 and the 1/2 of a mixed number stay apart."""
    return "".join(
        f" {part}"
        if before[-1:].isdigit() and part[:1].isdigit() and "/" in before + part
        else part
        for before, part in zip(["", *parts], parts, strict=False)
    )


def _write_scripts(base: str, below: str, above: str) -> str:
    return _bracket(base) + _write_shifted(below, "_") + _write_shifted(above, "^")


def _write_root(degree: str, base: str) -> str:
    return f"{_write_shifted(degree, '^')}√{_bracket(base)}"
