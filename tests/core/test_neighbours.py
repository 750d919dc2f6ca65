import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sumfw.toolkit import vectors
from sumfw.toolkit.vectors import Sparse, neighbours

term_lists = st.lists(st.lists(st.sampled_from("abcdefg"), max_size=5), min_size=1, max_size=8)


def term_counts(terms):
    return Sparse.counting(terms).to_scipy()


@given(term_lists, st.sampled_from([0, 0.3, 0.5, 1]))
def test_a_small_search_finds_what_the_dense_product_holds(terms, threshold):
    x = Sparse.counting(terms).unit().to_scipy()
    dense = x.toarray() @ x.toarray().T
    left, right, weight, exact = neighbours(x, x, threshold)
    found = np.zeros_like(dense)
    found[left, right] = weight
    assert exact
    assert found == pytest.approx(dense * (dense >= threshold - 1e-12))


@given(term_lists, st.lists(st.integers(0, 7)))
def test_the_light_matrix_computes_as_a_dense_one(terms, rows):
    columns = [*dict.fromkeys(term for own in terms for term in own), "none"]
    dense = np.array([[own.count(term) for term in columns] for own in terms], float)
    x, rows = Sparse.counting(terms), np.array(rows, np.intp) % len(terms)
    assert (x.to_scipy().toarray() == dense).all()
    assert (x.keep(x.data > 1).to_scipy().toarray() == dense * (dense > 1)).all()
    assert (x.take(rows).times(x.transposed()) == dense[rows] @ dense.T).all()
    lengths = np.linalg.norm(dense, axis=1, keepdims=True)
    assert x.unit().to_scipy().toarray() * lengths == pytest.approx(dense)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.longdouble])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil"])
def test_any_scipy_matrix_can_be_searched(layout, dtype):
    x = 20 * term_counts(["aab", "bc", "c", "", "d", "ad"])
    other = x.astype(dtype).asformat(layout)
    left, right, weight, _ = neighbours(other, other, 0)
    found = np.zeros((6, 6))
    found[left, right] = weight
    assert (found == (x @ x.T).toarray()).all()


def test_long_rows_are_multiplied_in_little_memory():
    x = Sparse.counting([[*map(str, range(1000))]] * 200)
    columns = x.transposed()
    tracemalloc.start()
    products, (_, peak) = x.times(columns), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (products == 1000).all()
    assert peak < 50e6  # Its 40 million multiplications would take 320 MB.


def test_many_rows_that_share_few_terms_are_searched_exactly():
    x = term_counts([[str(row // 20)] for row in range(20_000)])
    left, right, _, exact = neighbours(x, x, 1)
    assert exact
    assert (len(left), set(left // 20 - right // 20)) == (20 * 20_000, {0})


@pytest.mark.parametrize("cells", [0, 10**6], ids=["sparse", "dense"])
@pytest.mark.parametrize("nearest", [1, 4])
def test_the_nearest_are_the_heaviest_and_of_equals_the_later(monkeypatch, nearest, cells):
    monkeypatch.setattr(vectors, "_CELLS", cells)
    x = term_counts(np.random.default_rng(0).zipf(1.3, (600, 5)).astype(str).tolist())
    expected = [
        (i, j)
        for i, row in enumerate((x[:30] @ x.T).toarray())
        for j in sorted(range(600), key=lambda j: (row[j], j), reverse=True)[:nearest]
        if row[j] >= 2
    ]
    left, right, _, _ = neighbours(x[:30], x, 2, nearest)
    assert [*zip(left, right, strict=True)] == expected


def test_a_large_search_finds_near_copies_and_says_it_is_not_exact(monkeypatch):
    monkeypatch.setattr(vectors, "EXACT_WORK", 0)
    old = np.random.default_rng(0).zipf(1.2, (3000, 12)).astype(str).tolist()
    x = Sparse.counting([*([*terms[1:], "new"] for terms in old), *old]).unit().to_scipy()
    left, right, weight, exact = neighbours(x[:3000], x[3000:], 0.6)
    assert not exact
    assert (left == right).sum() >= 0.99 * 3000
    assert weight == pytest.approx(x[left].multiply(x[3000 + right]).sum(axis=1))
