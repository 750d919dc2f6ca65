"""How many edits of real pages `follow` shows or reaches, and what reading them whole costs.

    python tests/benchmarks/bench_watch.py FOLDER...

Each folder gives up to 15 of its HTML pages. A few words are put at a random place in each page's
text, outside scripts, hidden elements and, for the figure "shown at once", <nav> and <footer>.
"""

import logging
import random
import sys
import tempfile
import time
from pathlib import Path

import lxml.html
from harness import report

import sumfw

WORDS = " quokka ferry postponed "
_TEXT = """//body//text()[normalize-space()][not(ancestor::*[self::script or self::style
    or self::template or self::noscript or self::title or @hidden or contains(@style, 'none')])]"""


def has_text(path):
    return bool(lxml.html.fromstring(path.read_bytes()).xpath(_TEXT))


def edited(path, chance):
    """The page before and after an edit, and whether that is in a menu or footer."""
    page = lxml.html.fromstring(path.read_bytes())
    before, text = lxml.html.tostring(page), chance.choice(page.xpath(_TEXT))
    words, element = text.split(" "), text.getparent()
    at = chance.randint(0, len(words))
    changed = " ".join(words[:at]) + WORDS + " ".join(words[at:])
    setattr(element, "tail" if text.is_tail else "text", changed)
    is_around = any(each.tag in ("nav", "footer") for each in element.iterancestors())
    return before, lxml.html.tostring(page), is_around


def page_of_the_edit(before, after, file):
    """0 if the update shows the edit, 1 if the first `--more` does, and so on, up to 5."""
    story = sumfw.Story()
    file.write_bytes(before)
    story.update(file)
    file.write_bytes(after)
    pages = [story.update(file)]
    while not any("quokka" in pick.text for pick in pages[-1].sentences):
        pages.append(story.more())
        if not pages[-1].has_news or len(pages) > 5:
            return None
    return len(pages) - 1


def diff_seconds(before, after, folder, **reader):
    paths = folder / "old.html", folder / "new.html"
    for path, content in zip(paths, (before, after), strict=True):
        path.write_bytes(content)
    started = time.process_time()
    sumfw.diff(*paths, reader=reader)
    return time.process_time() - started


def main(folders, scratch):
    chance, found, seconds = random.Random(0), [], {True: 0, False: 0}
    for folder in folders:
        paths = [p for p in sorted(Path(folder).rglob("*.html")) if 5e3 < p.stat().st_size < 2e5]
        for path in filter(has_text, chance.sample(paths, min(15, len(paths)))):
            before, after, is_around = edited(path, chance)
            found.append((page := page_of_the_edit(before, after, scratch / "p.html"), is_around))
            if page != 0 and not (page and is_around):
                at = after.index(WORDS.encode())
                print(f"{path.name}: page {page}, after {after[at - 90 : at]}", file=sys.stderr)
            for whole in seconds:
                seconds[whole] += diff_seconds(
                    before, after, scratch, whole=whole, code=None if whole else True
                )
    reached = sum(page is not None for page, _ in found)
    outside = [page for page, is_around in found if not is_around]
    detail = f"{reached} of {len(found)}"
    report("follow: edits within reach, %", 100 * reached / len(found), detail, at_least=95)
    shown, detail = 100 * outside.count(0) / len(outside), f"{outside.count(0)} of {len(outside)}"
    report("follow: edits shown at once, %", shown, detail, at_least=65)
    report("diff of whole pages: times their articles", seconds[True] / seconds[False], at_most=1.3)


if __name__ == "__main__":
    logging.disable()
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:] or ["/usr/share/doc"], Path(scratch))
