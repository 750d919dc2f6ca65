"""The words inside one paragraph of a Word document."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from ..content.formulas import Run, Shift, join_runs, write_word_math
from .package import M, W, find_settings, is_on, read_value

UNKNOWN = "\ufffd"

_RUN, _FONT = f"{W}r", f"{W}ascii"
_MARKS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SHIFTS: dict[str, Shift] = {"superscript": "^", "subscript": "_"}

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
_TABLES = {"symbol": _SYMBOL, "wingdings": _WINGDINGS, "wingdings 2": _WINGDINGS_2}
_TABLES |= {"wingdings 3": {}, "webdings": {}}
_SYMBOL_FONTS = {
    font: {first + at: each for first, row in rows.items() for at, each in enumerate(row)}
    for font, rows in _TABLES.items()
}


class Style(NamedTuple):
    name: str = ""
    rank: int = 0
    """That of a heading, or else 0."""
    lists: int = 0
    format: Mapping[str, Any] = {}
    """What `_read_format` finds in it and in the styles that it is based on."""


Styles = Mapping[str, Style]
PLAIN = Style()


def read_styles(root: Any) -> Styles:
    """Return each style by its id."""
    elements = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}

    def inherit(id: str, depth: int = 9) -> dict[str, Any]:
        if id not in elements or not depth:
            return {}
        base = inherit(read_value(elements[id], f"{W}basedOn"), depth - 1)
        return base | _read_format(elements[id].iterfind(f"{W}rPr/*"), {})

    def describe(id: str) -> Style:
        name = read_value(elements[id], f"{W}name").lower()
        level = int(next(filter(str.isdecimal, name), 1))  # Of "Heading 2" or "List Bullet 2".
        ranks = {"title": 1, "heading": min(1 + level, 6), "subtitle": 6}
        rank = next((rank for kind, rank in ranks.items() if name.startswith(kind)), 0)
        return Style(name, rank, level if name.startswith("list") else 0, inherit(id))

    return {id: describe(id) for id in elements}


def _read_format(settings: Iterable[Any], styles: Styles) -> dict[str, Any]:
    """Return those `settings` of a run or style that change its text, by their names."""
    format: dict[str, Any] = {}
    for setting in settings:
        match name := _strip_namespace(setting.tag):
            case "rFonts" if font := setting.get(_FONT):
                format["font"] = font
            case "rStyle":
                format = {**styles.get(setting.get(f"{W}val"), PLAIN).format, **format}
            case "vertAlign":
                format["shift"] = _SHIFTS.get(setting.get(f"{W}val"), "")
            case "vanish" | "strike" | "dstrike":
                format[name] = is_on(setting)
    return format


def read_text(element: Any, styles: Styles, format: Mapping[str, Any]) -> str:
    """Return the text that shows in `element`, whose paragraph's style has this `format`."""
    return join_runs([*_read_runs(element, styles, format)])


def _read_runs(element: Any, styles: Styles, format: Mapping[str, Any]) -> Iterator[Run]:
    if element.tag == _RUN:
        format = {**format, **_read_format(find_settings(element), styles)}
        if format.get("vanish") or format.get("strike") or format.get("dstrike"):
            return
    shift, font = format.get("shift", ""), format.get("font", "")
    for child in element:
        match name := _strip_namespace(child.tag):
            case "p" | "pPr" | "rPr":
                pass  # A text box's paragraphs come afterwards.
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
            case _:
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
    if (known := _SYMBOL_FONTS.get(font.lower())) is None:
        return text
    return re.sub("[!-\xff\uf020-\uf0ff]", lambda c: known.get(ord(c[0]) % _PRIVATE, UNKNOWN), text)


def _read_symbol(element: Any) -> str:
    settings = {_strip_namespace(name): value for name, value in element.items()}
    found = _decode_symbols(chr(int(settings.get("char", "FFFD"), 16)), settings.get("font", ""))
    return UNKNOWN if "\ud800" <= found <= "\uf8ff" else found


def _read_equation(element: Any, styles: Styles) -> str:
    if element.tag in (f"{M}r", _RUN):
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
