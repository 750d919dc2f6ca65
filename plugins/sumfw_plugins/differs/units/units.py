"""The records of a comparison: a unit of one version, and an edit from one unit to another."""

from typing import NamedTuple, cast

import attrs

import sumfw

Difference = tuple[tuple[str, str], ...]


@attrs.define(eq=False, repr=False)
class Unit:
    """A sentence, heading, table row or block of code. The units of a version form a tree."""

    document: sumfw.Document
    start: int
    end: int
    text: str
    kind: str
    """That of its block. A title that the text lacks is a heading."""
    under: tuple[str, ...] = ()
    """The names under which it is shown."""
    cells: tuple[tuple[str, str], ...] = ()
    """For a row, the column and the text of each cell that it fills."""
    columns: tuple[str, ...] = ()
    """For a row, the names in the header of its table, if that has one."""
    in_changelog: bool = False
    """Whether it is in a changelog, or is an item under a release or a day."""
    is_link: bool = False
    """Whether its line is mostly the words of links."""
    number: str = ""
    """Its number or letter in a list."""
    wording: str = ""
    """`text` without its list number and link targets."""
    key: str = ""
    """`wording` without white space. Units with one key say the same."""
    parent: "Unit | None" = None
    """Its heading, the introduction of its list, or its label."""
    has_label: bool = False
    """Whether `parent` is the name or the question that it gives a value or an answer for."""
    children: "list[Unit]" = attrs.Factory(list)
    partner: "Unit | None" = None
    """The same unit in the other version."""

    @property
    def is_title(self) -> bool:
        """Whether it is a title that the text lacks."""
        return self.start == self.end

    def set_wording(self, wording: str) -> None:
        self.wording, self.key = wording, wording.replace(" ", "")

    def shares_parent(self, other: "Unit") -> bool:
        """Return whether it stands under the same thing as a unit of the other version."""
        if self.parent and other.parent:
            return self.parent.partner is other.parent
        return self.parent is other.parent


class UnitEdit(NamedTuple):
    """A unit that was added (no `old`), removed (no `new`), reworded or moved."""

    old: Unit | None
    new: Unit | None
    difference: Difference = ()
    moved: bool = False
    is_copy: bool = False
    """Whether what was added or removed stands in both versions all the same."""

    @property
    def unit(self) -> Unit:
        """The new unit; for a removal, the old."""
        return cast(Unit, self.new or self.old)
