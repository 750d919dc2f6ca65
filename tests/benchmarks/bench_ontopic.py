"""What `ontopic` keeps of a story, and what else it lets in, in streams of mixed news.

The filter's numbers were chosen on MultiLing's even stories. The odd ones are measured, unless
`--development` is given.
"""

import random
import re
import sys
import tomllib
from collections import Counter, defaultdict
from itertools import chain, product
from pathlib import Path

import attrs
from harness import CORPORA, report

import sumfw

QUERIES = tomllib.loads(Path(__file__).with_name("ontopic_queries.toml").read_text("utf-8"))
COVID = re.compile("covid|coronavirus|sars-cov", re.IGNORECASE)
COVID_QUERIES = ["coronavirus", "COVID-19", "coronavirus pandemic", "coronavirus outbreak deaths"]


@attrs.frozen
class Trial:
    """One call of the filter. An article is a tuple of sentences."""

    rows: list[str]
    asking: sumfw.Context
    """It holds the query and the language, and no text."""
    batch: list[tuple]
    read: list[tuple]
    wanted: list[tuple]


def analysed(documents, language="en"):
    pipeline = sumfw.Pipeline(language=language)
    return [tuple(pipeline.analyse([document])) for document in documents]


def context_of(query, language="en"):
    return sumfw.Pipeline(query=query, language=language, filters=[]).context([], [])


def multiling(language, half):
    """Each story sought among all ten. The history is its first three articles and three others."""
    tasks = sumfw.read_tasks(CORPORA / f"multiling-{language}.jsonl")
    stories = [analysed(task.documents, language) for task in tasks]
    name = "English" if language == "en" else "six other languages"
    for number, words in product(half, (1, 2, 3, 4)):
        query = " ".join(QUERIES[language][number].split()[:words])
        asking = context_of(query, language)
        story = stories[number]
        others = [article for other in stories if other is not story for article in other]
        shuffle = random.Random(query).shuffle
        shuffle(others)
        for read in ([], story[:3] + others[:3]):
            stream = [article for article in story + others if article not in read]
            shuffle(stream)
            for size in (1, 2, 10, 100) if language == "en" else (1, 10):
                history = "with history" if read else "no history"
                part = f"batches of {size}" if language == "en" else language
                rows = [name, *(f"{name}, {each}" for each in (history, f"{words} words", part))]
                for start in range(0, len(stream), size):
                    yield Trial(rows, asking, stream[start : start + size], read, story)


def covid():
    """Wikinews, article by article. The thread is those whose headline names the disease."""
    articles = analysed(sumfw.read(CORPORA / "wikinews-2020.csv"))
    thread = [article for article in articles if COVID.search(article[0].document.title)]
    for query in COVID_QUERIES:
        asking = context_of(query)
        for place, article in enumerate(articles):
            # One that names it only in the text may be either, and is not counted.
            if article in thread or not COVID.search(article[0].document.text):
                yield Trial(["COVID thread"], asking, [article], articles[:place], thread)


def unrelated(half):
    """Wikinews of 2019, which holds none of MultiLing's stories, article by article."""
    articles = analysed(sumfw.read(CORPORA / "wikinews-2019.csv"))
    for number, words in product(half, (1, 2, 3, 4)):
        asking = context_of(" ".join(QUERIES["en"][number].split()[:words]))
        for article in articles:
            yield Trial(["unrelated news"], asking, [article], [], [])


def trials(half):
    return chain(*(multiling(language, half) for language in QUERIES), covid(), unrelated(half))


def outcomes(trial, ontopic):
    """Documents and sentences, counted by whether they are wanted and whether they are kept."""
    context = attrs.evolve(
        trial.asking, new=(*chain(*trial.batch),), history=(*chain(*trial.read),)
    )
    excluded = ontopic.screen(context).excluded
    counts = Counter()
    for article in trial.batch:
        kept = [sentence not in excluded for sentence in article]
        counts["documents", article in trial.wanted, any(kept)] += 1
        counts.update(("sentences", article in trial.wanted, each) for each in kept)
    return counts


def show(row, counts):
    def share(unit, *rest):
        return counts[unit, True, True] / (counts[unit, True, True] + counts[unit, *rest])

    if not counts["documents", True, True]:
        strays = counts["documents", False, True]
        report(f"ontopic lets in, {row}", strays / (strays + counts["documents", False, False]))
        return
    detail = (
        f"precision {share('documents', False, True):.2f}; of sentences: recall"
        f" {share('sentences', True, False):.2f}, precision {share('sentences', False, True):.2f}"
    )
    report(f"ontopic recall, {row}", share("documents", True, False), detail)


def main():
    ontopic = sumfw.create("filter", "ontopic")
    totals = defaultdict(Counter)
    for trial in trials(range(0 if "--development" in sys.argv else 1, 10, 2)):
        counts = outcomes(trial, ontopic)
        for row in trial.rows:
            totals[row] += counts
    for row in sorted(totals):
        show(row, totals[row])


if __name__ == "__main__":
    main()
