"""The text that a page holds but does not show: white, invisible, clipped or covered."""

import ctypes
import math
from bisect import bisect
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import PdfMatrix, raw

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""

_FAINT = 16  # Colours that differ by less, out of 255, look the same.
_BLACK = 0, 0, 0, 255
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
        objects = [*_walk_objects(page.raw)]
        pictures = [each for each in objects if each.kind == raw.FPDF_PAGEOBJ_IMAGE]
        suspects = _find_suspects(objects, pictures)
        self.suspects = {bytes(each.handle) for each in suspects}
        """The addresses of the text objects that may not show."""
        if suspects:
            self._scale = min(1, _PIXELS / max(1, *page.get_size()))
            drawings = [self._draw_without(page, each) for each in (pictures, suspects)]
            self._ink = np.maximum(*drawings) - np.minimum(*drawings) >= _FAINT // 2

    def shows(self, address: bytes, box: Box) -> bool:
        """Return whether the text object at `address` puts any ink in `box`."""
        if address not in self.suspects:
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


def _walk_objects(parent: Any, matrix: Any = None, in_clip: bool = False) -> Iterator[_Object]:
    """Yield what a page draws, in order, or else a form that `matrix` places on the page.

    A browser makes an object of each letter, and pypdfium2's own walk is too slow for that.
    """
    count = raw.FPDFFormObj_CountObjects if matrix else raw.FPDFPage_CountObjects
    get = raw.FPDFFormObj_GetObject if matrix else raw.FPDFPage_GetObject
    edges, channels = [ctypes.c_float() for _ in range(4)], [ctypes.c_uint() for _ in range(4)]
    for index in range(count(parent)):
        kind = raw.FPDFPageObj_GetType(handle := get(parent, index))
        # pdfium drops a rectangular clip that cuts nothing off.
        is_clipped = in_clip or raw.FPDFClipPath_CountPaths(raw.FPDFPageObj_GetClipPath(handle)) > 0
        if kind == raw.FPDF_PAGEOBJ_FORM:
            raw.FPDFPageObj_GetMatrix(handle, own := raw.FS_MATRIX())
            placed = PdfMatrix.from_raw(own).multiply(matrix or PdfMatrix())
            yield from _walk_objects(handle, placed, is_clipped)
            continue
        raw.FPDFPageObj_GetBounds(handle, *edges)
        box = edges[0].value, edges[1].value, edges[2].value, edges[3].value
        is_plain = raw.FPDFPageObj_GetFillColor(handle, *channels)
        red, green, blue, opacity = [each.value for each in channels] if is_plain else _BLACK
        colour = (red, green, blue) if opacity >= _FAINT and _is_filled(handle, kind) else None
        yield _Object(handle, kind, matrix.on_rect(*box) if matrix else box, colour, is_clipped)


def _is_filled(handle: Any, kind: int) -> bool:
    if kind == raw.FPDF_PAGEOBJ_PATH:
        raw.FPDFPath_GetDrawMode(handle, fills := ctypes.c_int(), ctypes.c_int())
        return bool(fills)
    return raw.FPDFTextObj_GetTextRenderMode(handle) not in _UNPAINTED


def _find_suspects(objects: list[_Object], pictures: list[_Object]) -> list[_Object]:
    """Return the text objects that may not show."""
    texts = {at: each for at, each in enumerate(objects) if each.kind == raw.FPDF_PAGEOBJ_TEXT}
    paths = ((at, each) for at, each in enumerate(objects) if each.kind == raw.FPDF_PAGEOBJ_PATH)
    shapes = [(at, path) for at, path in paths if path.colour and not _is_rule(path.box)][-_SHAPES:]
    colours = {text.colour for text in texts.values()}
    if shapes and colours == {None}:  # OCR of letters that are drawn as shapes.
        return []
    grounds = {(255, 255, 255), *(shape.colour for _, shape in shapes if shape.colour)}
    faint = {each for each in colours if not each or any(_look_alike(each, g) for g in grounds)}

    def may_be_hidden(at: int, text: _Object) -> bool:
        if text.colour in faint:  # On a picture, it is the text of a scan, or a caption.
            return not any(_overlap(text.box, picture.box) for picture in pictures[:_SHAPES])
        later = shapes[bisect(shapes, (at,)) :]
        return text.is_clipped or (bool(later) and any(_overlap(text.box, s.box) for _, s in later))

    return [text for at, text in texts.items() if may_be_hidden(at, text)]


def _is_rule(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) <= 4


def _look_alike(one: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return all(abs(a - b) < _FAINT for a, b in zip(one, other, strict=True))


def _overlap(one: Box, other: Box) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
