"""Fit the weights by which `wellformed` tells how well a sentence reads alone.

The leads of Wikinews articles do. Their later sentences, captions and headlines, and
sentences from blogs, mail and reviews stand for those that do not.
"""

import json
from collections import Counter
from itertools import chain, groupby

import numpy as np
from fitting import LANGUAGES, fit_logistic, measure_held_out_auc
from harness import CORPORA

import sumfw
from sumfw.toolkit.punctuation import ends_sentence
from sumfw.toolkit.words import make_sentence, stop_words
from sumfw_plugins.filters.wellformed import boilerplate, clarity

BODY = 30  # Sentences of an article. Interviews would swamp the rest.
COMMON = 150  # The sentences that must have a word, for it to get a weight.


def analyse(text, language="en"):
    return make_sentence(sumfw.Document(text), 0, len(text), 0, language)


def split_leads(documents, language):
    """The lead is the first whole sentence, after any caption."""
    leads, bodies = [], []
    sentences = sumfw.Pipeline(language=language).analyse(documents)
    for _, run in groupby(sentences, key=lambda sentence: id(sentence.document)):
        article = list(run)
        pairs = zip(article, [*article[1:], article[-1]], strict=True)
        prose = [
            s
            for s, after in pairs
            if not (boilerplate.resembles_boilerplate(s) or boilerplate.is_caption(s, after))
        ]
        whole = [at for at, s in enumerate(prose[:4]) if ends_sentence(s.text) and s.words > 12]
        if whole:
            leads.append(prose[whole[0]])
            bodies += prose[whole[0] + 1 :][:BODY] + article[: article.index(prose[whole[0]])]
    return leads, bodies


def read_multiling(language):
    tasks = sumfw.read_tasks(CORPORA / f"multiling-{language}.jsonl")
    return [document for task in tasks for document in task.documents]


def split_english():
    articles = [*sumfw.read(*sorted(CORPORA.glob("wikinews-*.csv"))), *read_multiling("en")]
    leads, bodies = split_leads(articles, "en")
    headlines = [article.title for article in articles if article.title]
    lines = (CORPORA / "en_ewt-ud-dev.conllu").read_text("utf-8").splitlines()
    web = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    return leads, [*bodies, *map(analyse, chain(web, headlines))]


def extract_features(sentence, language):
    return clarity.extract_features(sentence, clarity.measure_shape(sentence, language), language)


def fit(classes, vocabulary=()):
    """Return weights by name. `classes` are the leads and the others, each with its language."""

    def row(sentence, language):
        held = set(clarity.extract_words(sentence))
        return [*extract_features(sentence, language).values(), *(w in held for w in vocabulary)]

    random = np.random.default_rng(0)
    yes, no = ([random.permutation([row(*each) for each in its])] for its in classes)
    auc = measure_held_out_auc(yes, no)
    print(f"{len(yes[0])} leads, {len(no[0])} others: held-out AUC {auc:.3f}")
    names = [*extract_features(*classes[0][0]), *vocabulary, "BIAS"]
    return dict(zip(names, fit_logistic(yes, no).round(2).tolist(), strict=True))


if __name__ == "__main__":
    found = {code: split_leads(read_multiling(code), code) for code in LANGUAGES} | {
        "en": split_english()
    }
    counts = Counter(
        word for sentence in chain(*found["en"]) for word in clarity.extract_words(sentence)
    )
    closed = stop_words("en")
    vocabulary = sorted(w for w, n in counts.items() if n >= COMMON and w.lstrip("^") in closed)
    own = [[(sentence, "en") for sentence in each] for each in found["en"]]
    pooled = [[(s, code) for code in LANGUAGES[1:] for s in found[code][side]] for side in (0, 1)]
    model = {"en": fit(own, vocabulary), "other": fit(pooled)}
    clarity.WEIGHTS.write_text(json.dumps(model, ensure_ascii=False, indent=1) + "\n", "utf-8")
