"""Readers of files and URLs."""

import sumfw

_READERS = {
    "plain:Plain": "txt",
    "markdown:Markdown": "md markdown",
    "pages:Html": "html htm xhtml",
    "pdf.reader:Pdf": "pdf",
    "word.reader:Word": "docx docm",
    "tables:Table": "csv tsv",
    "objects:Json": "json jsonl ndjson",
    "feeds:Feed": "rss atom xml",
    "opml:Opml": "opml",
    "mail.reader:Mail": "eml mbox",
    "web:Web": "http https",
}


@sumfw.hookimpl
def sumfw_readers() -> dict[str, str]:
    return {
        name: f"{__name__}.{target}" for target, names in _READERS.items() for name in names.split()
    }
