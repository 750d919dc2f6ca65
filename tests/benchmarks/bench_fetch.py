"""Forty feeds on ten loopback ports, each of which takes half a second to answer."""

import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from harness import report, seconds

import sumfw

sys.path.append(str(Path(__file__).parents[1]))
from helpers.site import Site, entry, opml, rss


def feed(number):
    return rss(*(entry(f"The gauge at dam {number} rose by {n} cm.", guid=n) for n in range(1, 11)))


def main():
    os.environ["no_proxy"] = "*"
    with ExitStack() as stack:
        sites = [stack.enter_context(Site(delay=0.5)) for _ in range(10)]
        urls = [sites[number // 4].tagged(f"/{number}", feed(number)) for number in range(40)]
        listed = Path(stack.enter_context(tempfile.TemporaryDirectory()), "feeds.opml")
        listed.write_bytes(opml(*urls))
        together = seconds(lambda: sumfw.read(listed))
        in_turn = seconds(lambda: [sumfw.read(url) for url in urls], repeats=1)
        detail = f"{together:.2f} s against {in_turn:.1f} s; ten loopback ports, 0.5 s a feed"
        report("40 feeds: times faster than in turn", in_turn / together, detail, at_least=6)

        story = sumfw.Story()
        story.update(listed)
        for site in sites:
            site.sent.clear()
        story.update()
        bodies = sum(len(site.sent) for site in sites)
        report("40 unchanged feeds: bodies in a story's second run", bodies, "by ETag", at_most=0)


if __name__ == "__main__":
    main()
