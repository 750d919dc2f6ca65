import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumfw.toolkit import vectors
from sumfw.toolkit.vectors import neighbours, term_counts, unit_rows

term_lists = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=5), min_size=1, max_size=8)


@given(term_lists, st.sampled_from([0, 0.3, 0.5, 1]))
def test_a_small_search_finds_what_the_dense_product_holds(terms, threshold):
    x = unit_rows(term_counts(terms))
    dense = x.toarray() @ x.toarray().T
    left, right, weight, exact = neighbours(x, x, threshold)
    found = np.zeros_like(dense)
    found[left, right] = weight
    assert exact
    assert found == pytest.approx(dense * (dense >= threshold - 1e-12))


def test_a_large_search_finds_near_copies_and_says_it_is_not_exact(monkeypatch):
    monkeypatch.setattr(vectors, "EXACT_WORK", 0)
    old = np.random.default_rng(0).zipf(1.2, (3000, 12)).astype(str).tolist()
    x = unit_rows(term_counts([*([*terms[1:], "new"] for terms in old), *old]))
    left, right, weight, exact = neighbours(x[:3000], x[3000:], 0.6)
    assert not exact
    assert (left == right).sum() >= 0.99 * 3000
    assert weight == pytest.approx(x[left].multiply(x[3000 + right]).sum(axis=1))
