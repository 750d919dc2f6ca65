"""Fit the weights by which the judge `words` knows a retelling, on MultiLing's seven languages.

A sentence of a person's summary retells the articles. An article's first sentence is new, given
the earlier articles; so is any later sentence, given those before it in its own article.
"""

from collections import defaultdict
from itertools import groupby

import numpy as np
from fitting import CORPORA, LANGUAGES, held_out_auc, logistic, named, save

import sumfw
from sumfw_plugins.filters.unread.search import Search
from sumfw_plugins.judges.words.overlap import WEIGHTS, Features, overlap


def cases(new, read):
    search = Search(new, read)
    return [sumfw.Case(s, near) for s in new if (near := search.relatives(s))]


def examples(task):
    pipeline = sumfw.Pipeline(language=task.language)
    sentences = pipeline.analyse(task.documents)
    yield "summary", cases(pipeline.analyse(map(sumfw.Document, task.references)), sentences)
    start = 0
    for _, run in groupby(sentences, key=lambda sentence: id(sentence.document)):
        article = list(run)
        yield "lead", cases(article[:1], sentences[:start])
        for at in range(3, len(article)):
            yield "body", cases([article[at]], article[:at])
        start += len(article)


if __name__ == "__main__":
    found = defaultdict(list)
    stories = zip(
        *(sumfw.read_tasks(CORPORA / f"multiling-{code}.jsonl") for code in LANGUAGES), strict=True
    )
    for task in (task for story in stories for task in story):
        for kind, its in examples(task):
            found[kind] += its
    tables = {kind: np.column_stack(overlap(its).features) for kind, its in found.items()}
    classes = [tables["summary"]], [tables["lead"], tables["body"]]
    print({kind: len(table) for kind, table in tables.items()})
    print(f"AUC on five stories, fitted on the other five: {held_out_auc(*classes):.3f}")
    save(WEIGHTS, named(Features._fields, logistic(*classes)))
