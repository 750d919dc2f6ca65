"""Put counts, links and Markdown before a reader as the built-in commands and writers do."""

import os
import re
from collections.abc import Collection, Mapping

__all__ = ["counted", "file_name", "host", "rendered", "short_names", "tallied"]


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "edit"), counted(1200, "edit")
    ('1 edit', '1,200 edits')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def tallied(tally: Mapping[str, int]) -> list[str]:
    """Each count of a summary's tally, in words.

    >>> tallied({"retold": 2, "off_topic": 1})
    ['2 retold', '1 off topic']
    """
    return [f"{count:,} {kind.replace('_', ' ')}" for kind, count in tally.items()]


def host(url: str | None) -> str | None:
    """The site that a link leads to, if it is on the web.

    >>> host("https://ann@www.Example.org/news?id=1"), host("mailto:ann@example.org")
    ('example.org', None)
    """
    found = re.match(r"(?i)https?://(?:[^/@]*@)?(?:www\.)?([^/?#]+)", url or "")
    return found[1].lower() if found else None


def file_name(id: str) -> str:
    """What a page calls a document with no title: its id, but no path from outside this folder.

    >>> file_name("/home/ann/inbox/rows.csv#2"), file_name("inbox/note.txt")
    ('rows.csv#2', 'inbox/note.txt')
    """
    is_outside = os.path.isabs(id) or id.startswith((f"..{os.sep}", "../"))
    return os.path.basename(id) if is_outside else id


def short_names(paths: Collection[str]) -> dict[str, str]:
    """The `file_name` of each path, with the folders that tell it from another of that name.

    >>> [*short_names(["/home/ann/a/run", "/home/ann/b/run", "/home/ann/c"]).values()]
    ['a/run', 'b/run', 'c']
    """

    def short(path: str) -> str:
        alike = {each for each in paths if file_name(each) == file_name(path)}
        if len(alike) == 1 or file_name(path) == path:
            return file_name(path)
        return os.path.relpath(path, os.path.commonpath([*map(os.path.abspath, alike)]))

    return {path: short(path) for path in paths}


def rendered(markdown: str) -> str:
    """A fragment of HTML, in which any tag of the Markdown stays text.

    >>> rendered("*Open* <b>")
    '<p><em>Open</em> &lt;b&gt;</p>\\n'
    """
    from markdown_it import MarkdownIt

    return str(MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown))
