"""Search of a year's story, beside a run of it that finds nothing new."""

import json
import os
import tempfile
from pathlib import Path

from harness import CORPORA, SUMFW, process, report

import sumfw

ARTICLES, A_RUN = 3000, 500
SEARCHES = "earthquake Chile", "said", '"to be"'  # Rare words, the commonest, and stop words.


def articles():
    """Wikinews, repeated if need be. A word is added to each sentence of a repeat, so it is new."""
    news = sumfw.read(*sorted(CORPORA.glob("wikinews-*")))
    for number in range(ARTICLES):
        round, at = divmod(number, len(news))
        text = news[at].text.replace(".", f" again{round}.") if round else news[at].text
        yield {"id": number, "text": text, "title": news[at].title, "date": str(news[at].date)}


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SUMFW_HOME"] = folder
        year, source = [*map(json.dumps, articles())], Path(folder, "latest.jsonl")
        for start in range(0, ARTICLES, A_RUN):
            source.write_text("\n".join(year[start : start + A_RUN]))
            process(SUMFW, "follow", "year", source, "--quiet")
        for text in SEARCHES:
            runs = [
                [
                    process(SUMFW, "follow", "year", "--quiet", *flags)[0]
                    for flags in (["--search", text], [])
                ]
                for _ in range(5)
            ]
            search, idle = map(min, zip(*runs, strict=True))
            name = f"follow: search of {ARTICLES:,} articles for `{text}`, over a run with no news"
            report(name, search / idle, f"{search:.2f} s and {idle:.2f} s", at_most=1.5)


if __name__ == "__main__":
    main()
