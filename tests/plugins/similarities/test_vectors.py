import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given

import sumfw.testing
from sumfw_plugins.similarities.vectors import cosine as vectors
from support import context_of, cosine, texts


@pytest.fixture(autouse=True, scope="module", params=[0, 300], ids=["sparse", "dense"])
def representation(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(vectors, "SMALL", request.param)
        yield


@pytest.mark.parametrize("check", sumfw.testing.checks("similarity"), ids=str)
def test_it_conforms(check):
    check("tf")


@given(texts(1))
def test_tf_is_the_cosine_of_counts(new):
    context = context_of(new, preprocessor="lines")
    rows = context.rows(context.new)
    expected = [[0 if a is b else cosine(a, b) for b in context.new] for a in context.new]
    assert context.graph.block(rows, rows) == pytest.approx(np.array(expected))
    assert context.graph.product(rows)(rows + 1.0) == pytest.approx(expected @ (rows + 1.0))


@given(texts(1))
def test_tfidf_weighs_a_term_by_its_rarity(new):
    context = context_of(new, preprocessor="lines", similarity="tfidf")
    frequency = Counter(term for sentence in context.new for term in set(sentence.terms))
    isf = {term: math.log(1 + len(context.new) / count) for term, count in frequency.items()}
    x = np.array([[s.terms.count(term) * isf[term] for term in isf] for s in context.new])
    x = x / np.maximum(np.linalg.norm(x, axis=1, keepdims=True), 1e-30)
    rows = context.rows(context.new)
    assert context.graph.block(rows, rows) == pytest.approx(x @ x.T * (1 - np.eye(len(x))))
