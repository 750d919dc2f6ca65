"""Readers of files and URLs."""

import sumfw

_READERS = {
    "plain:Plain": "txt",
    "markdown:Markdown": "md markdown",
    "pages:Html": "html htm xhtml",
    "pdf.reader:Pdf": "pdf",
    "word.reader:Word": "docx",
    "tables:Table": "csv tsv",
    "objects:Json": "json jsonl ndjson",
    "feeds:Feed": "rss atom xml",
    "web:Web": "http https",
}


@sumfw.hookimpl
def sumfw_readers() -> dict[str, str]:
    return _named(_READERS)


@sumfw.hookimpl(specname="sumfw_readers", trylast=True)
def yielding_readers() -> dict[str, str]:
    """Names that another plugin may have had first."""
    return _named({"word.reader:Word": "docm", "opml:Opml": "opml", "mail.reader:Mail": "eml mbox"})


def _named(readers: dict[str, str]) -> dict[str, str]:
    return {name: f"{__name__}.{cls}" for cls, names in readers.items() for name in names.split()}
