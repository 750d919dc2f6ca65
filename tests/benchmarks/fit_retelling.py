"""Fit and print the weights by which the judge `words` knows a retelling.

The examples come from MultiLing's seven languages. A sentence of a person's summary retells the
articles. An article's first sentence is new, given the earlier articles; so is any later sentence,
given those before it in its own article.
"""

from collections import defaultdict
from itertools import groupby

import numpy as np
from fitting import LANGUAGES, fit_logistic, measure_held_out_auc
from harness import CORPORA

import sumfw
from sumfw_plugins.judges.words.retelling import Features, measure_cover
from sumfw_plugins.judges.words.wording import Statement


def measure(new, read):
    """Return the features of each new sentence that shares a term with a read one."""
    new, read = ([Statement(each, "en").terms for each in side] for side in (new, read))
    found = (measure_cover(terms, read)[0] for terms in new if read)
    return [features for features in found if features.best]


def list_examples(task):
    """Yield each kind of example with the features of some sentences of that kind."""
    pipeline = sumfw.Pipeline(language=task.language)
    sentences = pipeline.analyse(task.documents)
    yield "summary", measure(pipeline.analyse(map(sumfw.Document, task.references)), sentences)
    start = 0
    for _, run in groupby(sentences, key=lambda sentence: id(sentence.document)):
        article = list(run)
        yield "lead", measure(article[:1], sentences[:start])
        for at in range(3, len(article)):
            yield "body", measure([article[at]], article[:at])
        start += len(article)


if __name__ == "__main__":
    found = defaultdict(list)
    corpora = (sumfw.read_tasks(CORPORA / f"multiling-{code}.jsonl") for code in LANGUAGES)
    for story in zip(*corpora, strict=True):
        for kind, features in (example for task in story for example in list_examples(task)):
            found[kind] += features
    retold, new = [np.array(found["summary"])], [np.array(found[kind]) for kind in ("lead", "body")]
    print(f"AUC on five stories, fitted on the other five: {measure_held_out_auc(retold, new):.3f}")
    *weights, bias = fit_logistic(retold, new).round(2).tolist()
    print(f"WEIGHTS, BIAS = {Features(*weights)}, {bias}")
