"""Print the tables of docs/judging.md, for each judge named: by default all that are installed.

The judges were developed on the even items of each set. The odd ones are reported.
"""

import argparse
import importlib.util
import math
import random
from collections import Counter
from functools import partial

import attrs
from harness import CORPORA, records, seconds

import sumfw

LANGUAGES = ["en", "fr", "cs", "el", "ar", "he", "hi"]
HELD = ("retold", "repeat")
MIXES = {"default": {}, "marginrank + updatesum": {"selector": "updatesum"}}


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


def edits(pipeline, half, sample):
    header("Edits", "Label", "Pairs", "Changed", "Held back", "New")
    pipeline = pipeline.replace(preprocessor="lines")
    for name in ("iterater", "vitaminc"):
        pairs, found = records(f"pairs-{name}.jsonl")[half], {}
        for pair in random.Random(0).sample(pairs, min(sample or len(pairs), len(pairs))):
            new, read = (pipeline.analyse([sumfw.Document(pair[key])]) for key in ("new", "read"))
            found.setdefault(pair["label"], Counter()).update(kinds_of(pipeline, new, read))
        for label, kinds in sorted(found.items()):
            shares = share(kinds, "changed"), share(kinds, *HELD), share(kinds, "new")
            row(name, label, kinds.total(), *shares)


def stories(language, half):
    return list(sumfw.read_tasks(CORPORA / f"multiling-{language}.jsonl"))[half]


def retellings(task):
    return [sumfw.Document(text, f"person-{n}") for n, text in enumerate(task.references)]


def articles(pipeline, half, languages):
    header("Language", "Summaries held back", "marked changed", "First sentences held back")
    for language in languages:
        own, told, leads = pipeline.replace(language=language), Counter(), Counter()
        for task in stories(language, half):
            sentences = own.analyse(task.documents)
            for summary in retellings(task):
                told += kinds_of(own, own.analyse([summary]), sentences)
            for at, sentence in enumerate(sentences):
                if at and sentence.position == 0:
                    leads += kinds_of(own, [sentence], sentences[:at])
        row(language, share(told, *HELD), share(told, "changed"), share(leads, *HELD))


def source(sentence, sentences):
    """The article whose best sentence shares most terms with a person's, for its length."""
    terms = set(sentence.terms)

    def match(other):
        return len(terms.intersection(other.terms)) / math.sqrt(len(set(other.terms)) + 5)

    return max(sentences, key=match).document


def retold_words(pipeline, task):
    """Nine articles are read. The tenth comes with people's summaries of all ten."""
    *read, last = sorted(task.documents, key=lambda document: document.date)
    people = [attrs.evolve(each, date=last.date) for each in retellings(task)]
    sentences, words = pipeline.analyse(task.documents), Counter()
    told = {s.text: source(s, sentences) for s in pipeline.analyse(people)}
    for pick in pipeline.summarize([last, *people], read=read).sentences:
        is_retold = pick.document.id != last.id and told[pick.text] is not last
        words["retold" if is_retold else "new"] += len(pick.text.split())
    return words


def summaries(pipeline, half, languages):
    header("Retold share of a summary", *languages, "All")
    for name, settings in MIXES.items():
        found = []
        for language in languages:
            own = pipeline.replace(language=language, **settings)
            found.append(sum((retold_words(own, t) for t in stories(language, half)), Counter()))
        row(name, *(share(words, "retold") for words in [*found, sum(found, Counter())]))


def scale(pipeline):
    header("Read sentences", "New sentences", "Seconds to filter")
    sentences = pipeline.analyse(pipeline.read(CORPORA / "stories.jsonl"))
    for read, new in [(5_000, 1_000), (50_000, 1_000), (2_900, 2_900), (29_000, 29_000)]:
        work = partial(pipeline.context, sentences[-new:], sentences[:read])
        row(f"{read:,}", f"{new:,}", f"{seconds(work):.2f}")


if __name__ == "__main__":
    installed = ["words", "nli"] if importlib.util.find_spec("sentence_transformers") else ["words"]
    halves = {"test": slice(1, None, 2), "dev": slice(0, None, 2), "all": slice(None)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judges", nargs="*", default=installed)
    parser.add_argument("--half", choices=halves, default="test")
    parser.add_argument("--sample", type=int, help="Judge only this many pairs of each set.")
    parser.add_argument("--languages", nargs="+", default=LANGUAGES)
    options = parser.parse_args()
    for judge in options.judges:
        print(f"\n## {judge}")
        whole, half = sumfw.Pipeline(judge=judge), halves[options.half]
        edits(whole.replace(filters=["unread"]), half, options.sample)
        articles(whole.replace(filters=["unread"]), half, options.languages)
        summaries(whole, half, options.languages)
        if judge == "words":
            scale(whole.replace(filters=["unread"]))
