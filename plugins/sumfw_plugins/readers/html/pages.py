"""Web pages."""

import attrs

import sumfw

from ..content.decoding import detect_kind
from ..content.markup import Marked, keep_web_link
from ..content.structure import assemble, find_headline
from ..content.whole import make_whole
from .article import find_article
from .cards import arrange_cards
from .discovery import FEEDS, find_announced_feed, is_article
from .elements import find_paragraphs
from .furniture import split_furniture
from .metadata import find_byline_dates, find_stated_dates, find_title, needs_scripts, read_metadata
from .parsing import Node, compile_selector, load_page, narrow
from .rendering import apply_style_sheets, render_page

_NO_SCRIPTS = (
    "it shows almost nothing without scripts, which sumfw does not run;"
    " look for its feed, or save it from a browser"
)


@attrs.frozen
class Html(Marked):
    """Read the article in a web page, without its menus, captions and readers' comments.

    >>> html = b"<p>The port of <a>Riga</a>, long closed, re<b>opened</b> today.</p>"
    >>> Html().read(sumfw.Source("riga.html", html, "html"))[0].text
    'The port of Riga, long closed, reopened today.'
    """

    select: tuple[str, ...] = sumfw.option(
        (), "CSS selectors of the only parts to read; each must match."
    )
    ignore: tuple[str, ...] = sumfw.option((), "CSS selectors of parts to leave out.")
    feeds: bool = sumfw.option(False, FEEDS)

    def __attrs_post_init__(self) -> None:
        for selector in (*self.select, *self.ignore):
            compile_selector(selector)

    def read(self, source: sumfw.Source) -> list[sumfw.Document | sumfw.Source]:
        if (kind := detect_kind(source.content, likely=True)) in ("pdf", "docx", "rss"):
            return [attrs.evolve(source, kind=kind)]
        page = load_page(source)
        wants_feed = self.feeds and not (self.select or self.ignore or is_article(page, source.url))
        if wants_feed and (feed := find_announced_feed(page, source)):
            return [feed]
        if needs_scripts(page):
            sumfw.warn(f"{source.name}: {_NO_SCRIPTS}")
        return [self._read_page(page, source)]

    def _read_page(self, page: Node, source: sumfw.Source) -> sumfw.Document:
        meta = read_metadata(page)
        stated = next(find_stated_dates(page, meta), None)  # Before the scripts are removed.
        with_code = self.whole or bool(self.select) if self.code is None else self.code
        apply_style_sheets(page)
        narrow(page, self.select, self.ignore)
        render_page(page, task_boxes=self.whole or with_code)
        shown = find_paragraphs(page, with_code)
        if self.select:
            chosen = [each.paragraph for each in shown]
            title = find_headline(chosen)
        else:
            title = find_title(meta, shown)
            article = find_article(shown, title, with_extras=bool(self.code))
            chosen = [shown[at].paragraph for at in article]
        text, outline = assemble(chosen)
        url = source.url or keep_web_link(meta.get("canonical") or meta.get("og:url"))
        stated = stated or next(find_byline_dates(page), None)
        date = self.choose_date(attrs.evolve(source, url=url), text, stated)
        document = sumfw.Document(text, source.name, title, date, url, outline=outline)
        if not self.whole:
            return document
        arranged = arrange_cards(shown)
        if self.select:
            return make_whole(document, [each.paragraph for each in arranged.values()])
        return make_whole(document, *split_furniture(arranged, set(article)))
