"""The reader's own rules: what to mute or put first, and how much they read."""

from collections.abc import Iterable
from typing import Any

import attrs

import sumfw
from sumfw.toolkit.errors import unknown

Texts = str | Iterable[str]


def make_list(given: Any) -> list[Any]:
    """Return the items of an argument that may be one item or several."""
    return [*given] if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _parse_texts(given: Texts) -> tuple[str, ...]:
    texts = make_list(given)
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise sumfw.UserError("mute and prefer each take a word, a phrase, an outlet or an author")
    return tuple({_fold(text): " ".join(text.split()) for text in texts}.values())


@attrs.frozen
class Rules:
    """A mistake in them is a `UserError`."""

    mute: tuple[str, ...] = attrs.field(default=(), converter=_parse_texts)
    prefer: tuple[str, ...] = attrs.field(default=(), converter=_parse_texts)
    total: int | None = None
    """The words of a whole digest. When rules are laid over others, 0 takes the limit away."""
    read_in_full: bool | None = None
    """Whether all of each document counts as told, and not only the sentences that were shown."""

    def __attrs_post_init__(self) -> None:
        if self.total is not None and (type(self.total) is not int or self.total < 0):
            raise sumfw.UserError(f"total is a number of words, not {self.total!r}")
        if self.read_in_full not in (None, True, False):
            raise sumfw.UserError(f"read_in_full is True or False, not {self.read_in_full!r}")
        if both := {*map(_fold, self.mute)}.intersection(map(_fold, self.prefer)):
            raise sumfw.UserError(f"{min(both)!r} cannot be both muted and preferred")

    def merge(self, later: "Rules") -> "Rules":
        """Return these rules and the `later` ones, which win where both name the same text."""
        kept = self._remove(*later.mute, *later.prefer)
        return Rules(
            kept.mute + later.mute,
            kept.prefer + later.prefer,
            self.total if later.total is None else later.total or None,
            self.read_in_full if later.read_in_full is None else later.read_in_full,
        )

    def unset(self, text: str) -> "Rules":
        if (rest := self._remove(text)) == self:
            raise unknown("rule", text, self.mute + self.prefer)
        return rest

    def _remove(self, *texts: str) -> "Rules":
        gone = {*map(_fold, texts)}
        mute = [text for text in self.mute if _fold(text) not in gone]
        prefer = [text for text in self.prefer if _fold(text) not in gone]
        return attrs.evolve(self, mute=mute, prefer=prefer)


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())
