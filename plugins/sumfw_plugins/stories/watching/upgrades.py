"""The false edits between a page as an older release read it and the same page as read today."""

import re
from collections.abc import Iterable, Iterator

import sumfw
from sumfw import Change

# What readers add to a page's words, or leave out: spaces, bullets, fences, quotation marks, the
# signs with which a heading links to itself, and the marks of footnotes.
_LAYOUT = re.compile(r"```[\w+#-]*\n|[\s•`“”#¶]+|\[(?:[a-z]+ )?\d{1,3}\]")


def find_false_edits(
    edits: Iterable[Change], old: sumfw.Document, new: sumfw.Document
) -> Iterator[Change]:
    """Yield the edits of a page whose text it holds as often as before, only cut otherwise."""
    assert old.page
    assert new.page
    before, after = _LAYOUT.sub("", old.text), _LAYOUT.sub("", new.text)
    known = {(link.words, link.host) for link in old.page.links}
    relinked = {link.start for link in new.page.links if (link.words, link.host) not in known}
    for edit in edits:
        pick = edit.pick
        if pick.difference and pick.start in relinked and pick.text == pick.was:
            continue
        short, long = sorted((_LAYOUT.sub("", t) for t in (pick.text, pick.was or "")), key=len)
        if short == long or (short in long and before.count(long) == after.count(long) > 0):
            yield edit
