"""The text that a page holds but does not show: white, invisible, clipped or covered."""

import ctypes
import math
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""

_FAINT = 16  # Colours that differ by less, out of 255, look the same.
_PIXELS = 1_500  # The longer side of a drawn page, at most.
_SHAPES = 200  # Those of a page that are compared with its text; a chart may have thousands.
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


class _Object(NamedTuple):
    handle: Any
    kind: int
    box: Box
    colour: tuple[int, ...] | None
    """Red, green and blue; None if it paints nothing."""
    is_clipped: bool


class Visibility:
    """Tells which words of a page show.

    A text object's colour and place tell cheaply that it may be hidden. The page is then drawn
    with and without those suspects, and a word of theirs is hidden if it makes no difference.
    """

    def __init__(self, page: Any) -> None:
        self._paper = page.get_bbox()
        objects = [_describe_object(each) for each in page.get_objects()]
        pictures = [each for each in objects if each.kind == raw.FPDF_PAGEOBJ_IMAGE]
        suspects = _find_suspects(objects, pictures)
        self._suspects = {bytes(each.handle) for each in suspects}
        if suspects:
            self._scale = min(1, _PIXELS / max(1, *page.get_size()))
            drawings = [self._draw_without(page, each) for each in (pictures, suspects)]
            self._ink = np.maximum(*drawings) - np.minimum(*drawings) >= _FAINT // 2

    def shows(self, address: bytes, box: Box) -> bool:
        """Return whether the text object at `address` puts any ink in `box`."""
        if address not in self._suspects:
            return _overlap(box, self._paper)
        left, bottom, right, top = (
            max(0, math.floor((edge - origin) * self._scale))
            for edge, origin in zip(box, 2 * self._paper[:2], strict=True)
        )
        return bool(self._ink[bottom : top + 1, left : right + 1].any())

    def _draw_without(self, page: Any, objects: list[_Object]) -> Any:
        """Switch `objects` off for good, and return the page's pixels from its foot up."""
        for each in objects:
            raw.FPDFPageObj_SetIsActive(each.handle, False)
        page.set_rotation(0)
        return page.render(self._scale, draw_annots=False, may_draw_forms=False).to_numpy()[::-1]


def _describe_object(drawn: Any) -> _Object:
    box, is_clipped, form = drawn.get_bounds(), _is_clipped(drawn), drawn
    while form := form.container:
        box, is_clipped = form.get_matrix().on_rect(*box), is_clipped or _is_clipped(form)
    return _Object(drawn.raw, drawn.type, box, _read_colour(drawn.raw), is_clipped)


def _is_clipped(drawn: Any) -> bool:
    """Return whether a clip cuts into it. pdfium drops a rectangular one that cuts nothing off."""
    return bool(raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(drawn.raw)) > 0)


def _read_colour(handle: Any) -> tuple[int, ...] | None:
    fills, channels = ctypes.c_int(1), [ctypes.c_uint(value) for value in (0, 0, 0, 255)]
    # Each of these leaves its arguments alone if it does not apply to the object.
    raw.FPDFPath_GetDrawMode(handle, fills, ctypes.c_int())
    raw.FPDFPageObj_GetFillColor(handle, *channels)
    *colour, opacity = (each.value for each in channels)
    paints = fills and raw.FPDFTextObj_GetTextRenderMode(handle) not in _UNPAINTED
    return tuple(colour) if paints and opacity >= _FAINT else None


def _find_suspects(objects: list[_Object], pictures: list[_Object]) -> list[_Object]:
    """Return the text objects that may not show."""
    texts = {at: each for at, each in enumerate(objects) if each.kind == raw.FPDF_PAGEOBJ_TEXT}
    shapes = [(at, each) for at, each in enumerate(objects) if _is_filled_shape(each)][-_SHAPES:]
    colours = {text.colour for text in texts.values()}
    if shapes and colours == {None}:  # OCR of letters that are drawn as shapes.
        return []
    grounds = {(255, 255, 255), *(shape.colour for _, shape in shapes if shape.colour)}
    faint = {each for each in colours if not each or any(_look_alike(each, g) for g in grounds)}

    def may_be_hidden(at: int, text: _Object) -> bool:
        if text.colour in faint:  # On a picture, it is the text of a scan, or a caption.
            return not any(_overlap(text.box, picture.box) for picture in pictures[:_SHAPES])
        is_covered = any(later > at and _overlap(text.box, shape.box) for later, shape in shapes)
        return is_covered or text.is_clipped

    return [text for at, text in texts.items() if may_be_hidden(at, text)]


def _is_filled_shape(each: _Object) -> bool:
    left, bottom, right, top = each.box
    is_rule = min(right - left, top - bottom) <= 4
    return each.kind == raw.FPDF_PAGEOBJ_PATH and each.colour is not None and not is_rule


def _look_alike(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return all(abs(a - b) < _FAINT for a, b in zip(one, other, strict=True))


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
