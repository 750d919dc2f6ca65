"""Lists, records and bytes that a table holds as text."""

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any

from sumfw import UserError

_BARE = r"None|null|nan|array\(|list\("
_LIST = rf"""\[(?:[\s\[\]),]|{_BARE})*(?:\]\s*$|b?['"]|\{{\s*['"])"""
_TAG = r"[\[{][^][{}]{1,80}[]}]\W?\s+\w"  # As in `["Free Bird"] was played`.
_OPENING = rf"""(?s)\s*+(?!{_TAG})(?:{_LIST}|\{{\s*['"]\w+['"]\s*:|b(['"]).*\1\s*$)"""
_STRING = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_ITEM_END = rf"""(?s)({_STRING}|[\])}}]|None|nan)(\s+(?=b?['"]|[\[{{]|{_BARE}))?"""


def value_in(cell: str) -> Any:
    """The value that `cell` spells in JSON, Python or numpy notation. Prose stays as it is.

    >>> value_in("['No comma' 'from numpy']"), value_in("[Updated] The dam held.")
    (['No comma', 'from numpy'], '[Updated] The dam held.')
    """
    if not re.match(_OPENING, cell):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    # numpy prints no commas, and Python would then join all the strings into one.
    source = re.sub(_ITEM_END, lambda end: f"{end[1]}," if end[2] else end[1], cell.strip())
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
        if isinstance(tree, ast.List | ast.Dict | ast.Constant):
            return _value(tree)
    raise UserError(f"{cell[:30]!r}... opens a list or other value that is cut short or malformed")


def _value(node: ast.expr | None) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.List(items):
            return [_value(item) for item in items]
        case ast.Dict(keys, values):
            return {str(_value(k)): _value(v) for k, v in zip(keys, values, strict=True)}
        case ast.Call(func=ast.Attribute(attr="date" | "datetime"), args=parts):
            return "-".join(str(_value(part)) for part in parts[:3])
        case ast.Call(args=[first, *_]):  # Timestamp('2025-03-04'), array(['a'])
            return _value(first)
    return None  # Such as nan.
