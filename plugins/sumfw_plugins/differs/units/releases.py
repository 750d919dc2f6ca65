"""Tell the entries of a changelog, and those of them that a user must act on."""

import re
from collections.abc import Sequence
from functools import lru_cache

from sumfw.toolkit.lexicon import MONTHS

_RELEASE = re.compile(
    rf"""(?ix) \b(?: v | version\ | release\ )\d
    | ^(?!section|article|clause) (?:[\w-]+\ ){{,2}} \[? \d+\.\d+ (?: \.\d | \w*+(?!\.?\ [a-z]) )
    | ^\W* (?: \d{{4}}-\d\d | (?:\d\d?\ )? (?:{"|".join(MONTHS)}) [\d\ ,]+ $ )
    | \b(?: unreleased | change\ ?log | release\ notes )\b"""
)
_URGENT = re.compile(
    r"""(?ix) \b(?: security | vulnerab\w+ | CVE-\d | GHSA- | breaking | incompatib\w+ | deprecat\w+
    | remov(?:e[ds]?|als?)\b | drop(?:s|ped)?\ (?:\w+\ )?(?:support|python|node)
    | no\ longer\ (?:support|availab|accept) )"""
)


@lru_cache(maxsize=64)
def is_release(path: tuple[str, ...]) -> bool:
    """Whether one of some headings names a version, a day or a changelog.

    >>> [is_release((name,)) for name in ("Version 8.2", "[1.4.0] - 2025-03-01", "3.1 Fees")]
    [True, True, False]
    """
    return any(_RELEASE.search(name) for name in path if not name.endswith((".", ":")))


def is_urgent(texts: Sequence[str]) -> bool:
    """Whether they tell of a removal, a deprecation, a breaking change or a security fix."""
    return any(map(_URGENT.search, texts))
