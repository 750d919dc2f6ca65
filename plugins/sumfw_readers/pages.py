"""Web pages."""

import attrs

import sumfw
from sumfw.toolkit.text import decode

from .dates import Dated
from .markup import text_of


@attrs.frozen
class Html(Dated):
    """Read the article in a web page, without its menus."""

    def read(self, source: sumfw.Source) -> list[sumfw.Document]:
        import trafilatura

        html = decode(source.content, source.encoding)
        text = text_of(trafilatura.extract(html, output_format="html") or html)
        return [sumfw.Document(text, source.name, None, self.date_of(source, text), source.url)]
