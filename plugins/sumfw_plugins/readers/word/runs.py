"""The words inside one paragraph of a Word document."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from ..content.formulas import Run, Shift, join_runs, write_word_math
from .package import M, W, is_on, read_value

UNKNOWN = "\ufffd"

_MARKS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SHIFTS: dict[str, Shift] = {"superscript": "^", "subscript": "_"}
_HIDING = "vanish", "strike", "dstrike"

# Symbol fonts keep their characters under the codes of others.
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
_SYMBOL_FONTS = {
    font: {first + at: each for first, row in rows.items() for at, each in enumerate(row)}
    for font, rows in [
        ("symbol", _SYMBOL),
        ("wingdings", _WINGDINGS),
        ("wingdings 2", _WINGDINGS_2),
    ]
}


class Style(NamedTuple):
    name: str = ""
    format: Mapping[str, Any] = {}
    """What `_read_format` finds in it and in the styles that it is based on."""


Styles = Mapping[str, Style]


def read_styles(root: Any) -> Styles:
    """Return each style by its id."""
    elements = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}

    def inherit(id: str, depth: int = 9) -> dict[str, Any]:
        if id not in elements or not depth:
            return {}
        base = inherit(read_value(elements[id], f"{W}basedOn"), depth - 1)
        return base | _read_format(elements[id], {})

    return {id: Style(read_value(e, f"{W}name").lower(), inherit(id)) for id, e in elements.items()}


def _read_format(element: Any, styles: Styles) -> dict[str, Any]:
    """Return the settings of a run or style that change its text, by their names."""
    format: dict[str, Any] = {}
    for properties in element.iterchildren(f"{W}rPr"):
        for setting in properties:
            match name := _strip_namespace(setting.tag):
                case "rStyle":
                    format = {**styles.get(setting.get(f"{W}val"), Style()).format, **format}
                case "vertAlign":
                    format["shift"] = _SHIFTS.get(setting.get(f"{W}val"), "")
                case "rFonts" if font := setting.get(f"{W}ascii"):
                    format["font"] = font
                case _ if name in _HIDING:
                    format[name] = is_on(setting)
    return format


def read_text(element: Any, styles: Styles, format: Mapping[str, Any]) -> str:
    """Return the text that shows in `element`, whose paragraph's style has this `format`."""
    return join_runs([*_read_runs(element, styles, format)])


def _read_runs(element: Any, styles: Styles, format: Mapping[str, Any]) -> Iterator[Run]:
    if element.tag == f"{W}r":
        format = {**format, **_read_format(element, styles)}
        if any(map(format.get, _HIDING)):
            return
    shift, font = format.get("shift", ""), format.get("font", "")
    for child in element:
        match name := _strip_namespace(child.tag):
            case "t":
                yield _decode_symbols((child.text or "").replace("\n", " "), font), shift
            case "sym" | "symEx":
                yield _read_symbol(child), shift
            case "ffData":
                yield _read_form_field(child), shift
            case "oMath":
                yield _read_equation(child, styles), ""
            case "oMathPara":
                yield f" {_read_equation(child, styles)} ", ""
            case "OLEObject" if child.get("ProgID", "").startswith("Equation"):
                yield UNKNOWN, ""
            case _ if name in _MARKS:
                yield _MARKS[name], ""
            case _ if name not in ("p", "pPr", "rPr"):  # A text box's paragraphs come afterwards.
                yield from _read_runs(child, styles, format)


def _read_form_field(field: Any) -> str:
    """Return a check box, or a list's chosen entry. A text field's answer is in plain runs."""
    if (box := field.find(f"{W}checkBox")) is not None:
        checked = box.find(f"{W}checked")
        return "☒" if is_on(box.find(f"{W}default") if checked is None else checked) else "☐"
    entries = [each.get(f"{W}val", "") for each in field.iter(f"{W}listEntry")]
    chosen = int(
        read_value(field, f"*/{W}result") or read_value(field, f"{W}ddList/{W}default") or 0
    )
    return "".join(entries[chosen : chosen + 1])


def _decode_symbols(text: str, font: str) -> str:
    """Return what `text` looks like in `font`.

    >>> _decode_symbols("5 m", "Symbol") + _decode_symbols("g", "Arial")
    '5 μg'
    """
    if not (font.lower() == "symbol" or font.lower().startswith(("wingdings", "webdings"))):
        return text
    known = _SYMBOL_FONTS.get(font.lower(), {})
    return re.sub("[!-\xff\uf020-\uf0ff]", lambda c: known.get(ord(c[0]) % _PRIVATE, UNKNOWN), text)


def _read_symbol(element: Any) -> str:
    settings = {_strip_namespace(name): value for name, value in element.items()}
    found = _decode_symbols(chr(int(settings.get("char", "FFFD"), 16)), settings.get("font", ""))
    return UNKNOWN if "\ud800" <= found <= "\uf8ff" else found


def _read_equation(element: Any, styles: Styles) -> str:
    if element.tag in (f"{M}r", f"{W}r"):
        return read_text(element, styles, {})
    children = []
    settings: dict[str, str] = {}
    for child in element:
        if child.tag.endswith("Pr"):
            settings |= {_strip_namespace(each.tag): each.get(f"{M}val", "") for each in child}
        else:
            children.append((_strip_namespace(child.tag), _read_equation(child, styles)))
    return write_word_math(_strip_namespace(element.tag), children, settings)


@lru_cache(maxsize=1024)
def _strip_namespace(name: str) -> str:
    return str(name).rpartition("}")[2]
