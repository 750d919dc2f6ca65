"""The value in a cell, as JSON, Python, numpy or a data frame writes it."""

import ast
import json
import math
import re
import warnings
from contextlib import suppress
from typing import Any

from sumfw import UserError
from sumfw.toolkit.text import decode

_BARE = r"None|null|nan|array\(|list\("  # What may open an item without a quotation mark.
_LITERAL = re.compile(
    rf"""\s*+
    (?! [\[{{] [^][{{}}]{{1,80}} []}}] \W? \s+ \w )  # Not prose, as in: ["Free Bird"] was played.
    (?: \[ (?: [\s\[\]),] | {_BARE} )* (?: \]\s*$ | b?['"] | \{{\s*['"] )  # A list,
      | \{{ \s* ['"] \w+ ['"] \s* :  # an object,
      | b (['"]) .* \1 \s* $ )  # or bytes.
    """,
    re.VERBOSE | re.DOTALL,
)
_STRING = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_NEXT_ITEM = rf"""\s+(?=b?['"]|[\[{{]|{_BARE})"""
_ITEM_END = re.compile(rf"({_STRING}|[\])}}]|None|nan)({_NEXT_ITEM})?", re.DOTALL)


def parse_cell(cell: object) -> Any:
    """Return the list, object or bytes that a string spells. Anything else stays as it is.

    >>> parse_cell("['No comma' 'from numpy']"), parse_cell("[Updated] The dam held.")
    (['No comma', 'from numpy'], '[Updated] The dam held.')
    """
    if not isinstance(cell, str) or not _LITERAL.match(cell):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    # numpy prints no commas, and Python would then join all the strings into one.
    source = _ITEM_END.sub(lambda end: f"{end[1]}," if end[2] else end[1], cell.strip())
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
        if isinstance(tree, ast.List | ast.Dict | ast.Constant):
            return _evaluate(tree)
    raise UserError(f"{cell[:30]!r}... opens a list or other value that is cut short or malformed")


def _evaluate(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.List(items):
            return [_evaluate(item) for item in items]
        case ast.Dict(keys, values):
            return {str(_evaluate(k)): _evaluate(v) for k, v in zip(keys, values, strict=True)}
        case ast.Call(func=ast.Attribute(attr="date" | "datetime"), args=parts):
            return "-".join(str(_evaluate(part)) for part in parts[:3])
        case ast.Call(args=[first, *_]):  # Timestamp('2025-03-04'), array(['a'])
            return _evaluate(first)
    return None  # Such as nan.


def clean(value: object) -> Any:
    """Return `value` with None for NaN, without the nulls in its lists, and with text for bytes."""
    if isinstance(value, list):
        return [item for item in map(clean, value) if item is not None]
    if isinstance(value, bytes):  # TensorFlow's data sets hold text so.
        return decode(value)
    return None if isinstance(value, float) and math.isnan(value) else value
