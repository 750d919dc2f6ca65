"""Print the tables of docs/judging.md, for each judge named: by default all that are installed."""

import argparse
import importlib.util
import random
from collections import Counter
from functools import partial

from harness import CORPORA, records, seconds

import sumfw

LANGUAGES = ["en", "fr", "cs", "el", "ar", "he", "hi"]
HELD = ("retold", "repeat")


def share(kinds, *wanted):
    return f"{sum(kinds[kind] for kind in wanted) / kinds.total():.0%}"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def kinds_of(pipeline, new, read):
    verdicts = pipeline.context(new, read).screening.verdicts
    return Counter(verdicts[sentence].kind for sentence in new)


def edits(pipeline, sample):
    header("Edits", "Label", "Pairs", "Changed", "Held back", "New")
    pipeline = pipeline.replace(preprocessor="lines")
    for name in ("iterater", "vitaminc"):
        pairs, found = records(f"pairs-{name}.jsonl"), {}
        for pair in random.Random(0).sample(pairs, min(sample or len(pairs), len(pairs))):
            new, read = (pipeline.analyse([sumfw.Document(pair[key])]) for key in ("new", "read"))
            found.setdefault(pair["label"], Counter()).update(kinds_of(pipeline, new, read))
        for label, kinds in sorted(found.items()):
            shares = share(kinds, "changed"), share(kinds, *HELD), share(kinds, "new")
            row(name, label, kinds.total(), *shares)


def stories(language):
    return list(sumfw.read_tasks(CORPORA / f"multiling-{language}.jsonl"))


def retellings(task):
    return [sumfw.Document(text, f"person-{n}") for n, text in enumerate(task.references)]


def articles(pipeline, languages):
    header("Language", "Summaries held back", "marked changed", "First sentences held back")
    for language in languages:
        own, told, leads = pipeline.replace(language=language), Counter(), Counter()
        for task in stories(language):
            sentences = own.analyse(task.documents)
            for summary in retellings(task):
                told += kinds_of(own, own.analyse([summary]), sentences)
            for at, sentence in enumerate(sentences):
                if at and sentence.position == 0:
                    leads += kinds_of(own, [sentence], sentences[:at])
        row(language, share(told, *HELD), share(told, "changed"), share(leads, *HELD))


def scale(pipeline):
    header("Read sentences", "New sentences", "Seconds to filter")
    sentences = pipeline.analyse(pipeline.read(CORPORA / "stories.jsonl"))
    for read, new in [(5_000, 1_000), (50_000, 1_000), (2_900, 2_900), (29_000, 29_000)]:
        work = partial(pipeline.context, sentences[-new:], sentences[:read])
        row(f"{read:,}", f"{new:,}", f"{seconds(work):.2f}")


if __name__ == "__main__":
    installed = ["words", "nli"] if importlib.util.find_spec("sentence_transformers") else ["words"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judges", nargs="*", default=installed)
    parser.add_argument("--sample", type=int, help="Judge only this many pairs of each set.")
    parser.add_argument("--languages", nargs="+", default=LANGUAGES)
    options = parser.parse_args()
    for judge in options.judges:
        print(f"\n## {judge}")
        whole = sumfw.Pipeline(judge=judge, filters=["unread"])
        edits(whole, options.sample)
        articles(whole, options.languages)
        if judge == "words":
            scale(whole)
