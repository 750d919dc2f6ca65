"""The characters of Word's symbol fonts, which keep them under the codes of others."""

import re

UNKNOWN = "\ufffd"
_PRIVATE = 0xF000  # Word may add this to a code.

_SYMBOL = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾",
    0x61: "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑",
    0xF1: "⟩∫",
}
# The ticks, boxes, bullets, arrows and faces that forms and AutoCorrect use.
_WINGDINGS = {0x20: " ", 0x28: "☎", 0x2A: "✉", 0x4A: "☺😐☹", 0x6C: "●❍■☐☐❑❒", 0x76: "❖", 0x78: "☒"}
_WINGDINGS |= {0x9F: "•", 0xA7: "▪☐", 0xD8: "➢", 0xDF: "←→↑↓", 0xE7: "←→↑↓", 0xEF: "⇦⇨⇧⇩⇔"}
_WINGDINGS |= {0xFB: "✗✓☒☑"}
_WINGDINGS_2 = {0x4F: "✗✓☒☑☒☒", 0xA3: "☐"}
_FONTS = {
    font: {first + at: each for first, row in rows.items() for at, each in enumerate(row)}
    for font, rows in [
        ("symbol", _SYMBOL),
        ("wingdings", _WINGDINGS),
        ("wingdings 2", _WINGDINGS_2),
    ]
}


def shown(text: str, font: str) -> str:
    """What `text` looks like in `font`.

    >>> shown("5 m", "Symbol") + shown("g", "Arial")
    '5 μg'
    """
    if not re.match(r"(?i)symbol$|w(?:ing|eb)dings", font):
        return text
    known = _FONTS.get(font.lower(), {})
    return re.sub("[!-\xff\uf020-\uf0ff]", lambda c: known.get(ord(c[0]) % _PRIVATE, UNKNOWN), text)
