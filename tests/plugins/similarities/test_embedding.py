import gc
import subprocess
import sys
import tracemalloc
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
import sumfw.testing
from sumfw._plugins.registry import registry
from sumfw_plugins.similarities.embedding import graph, similarity
from sumfw_plugins.similarities.embedding.graph import NeighbourGraph
from sumfw_plugins.similarities.embedding.similarity import Embedding
from support import STORY, cli, context_of

NO_QUERY = np.zeros((0, 0), np.float32)


def unit_vectors(count, seed=0, size=8):
    vectors = np.random.default_rng(seed).normal(size=(count, size)).astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def literal_weights(vectors):
    return np.maximum(vectors @ vectors.T, 0) * (1 - np.eye(len(vectors)))


@given(st.integers(1, 30), st.integers(0, 99), st.floats(0, 1))
def test_the_graph_is_the_positive_cosines(count, seed, threshold):
    vectors, query = unit_vectors(count, seed), unit_vectors(1, seed + 1)
    built, every = NeighbourGraph(vectors, query), np.arange(count)
    weights = built.block(every, every)
    assert weights == pytest.approx(literal_weights(vectors), abs=1e-3)
    assert built.relevance(every) == pytest.approx(np.maximum(vectors @ query[0], 0), abs=1e-3)
    assert (weights == weights.T).all()

    rows, columns = every[::-2], every[count // 3 :]
    assert built.product(rows)(rows + 1.0) == pytest.approx(weights[rows][:, rows] @ (rows + 1))
    pairs, block = built.pairs(rows, columns, threshold), weights[rows][:, columns]
    found = np.zeros_like(block)
    found[pairs.left, pairs.right] = pairs.weight
    assert (found == block * (block >= threshold)).all()
    assert pairs.exact


def test_copies_weigh_exactly_one_and_opposites_nothing():
    vectors = unit_vectors(50, size=384)
    built, rows = (
        NeighbourGraph(np.vstack([vectors, vectors, -vectors]), NO_QUERY),
        np.arange(50),
    )
    assert (built.block(rows, rows + 50).diagonal() == 1).all()
    assert not built.block(rows, rows + 100).diagonal().any()
    assert not built.relevance(rows).any()


def test_large_input_keeps_each_row_s_nearest_and_says_when_that_loses_pairs(monkeypatch):
    for name, value in {"EDGES": 100, "NEIGHBOURS": 5, "_BLOCK": 700}.items():
        monkeypatch.setattr(graph, name, value)
    vectors, every = unit_vectors(100), np.arange(100)
    whole, built = literal_weights(vectors), NeighbourGraph(vectors, NO_QUERY)
    weights, fifth = built.block(every, every), np.sort(whole)[:, -5]
    margin = whole - np.minimum.outer(fifth, fifth)
    assert weights[margin > 2e-3] == pytest.approx(whole[margin > 2e-3], abs=1e-3)
    assert not weights[margin < -2e-3].any()
    assert not built.pairs(every, every, 0.3).exact
    strong = built.pairs(every, every, fifth.max() + 0.01)
    assert strong.exact
    assert len(strong.left) >= (whole >= fifth.max() + 0.012).sum() > 0


def test_no_square_array_is_held(monkeypatch):
    monkeypatch.setattr(graph, "EDGES", 10_000)
    monkeypatch.setattr(graph, "_BLOCK", 100_000)
    vectors, every = unit_vectors(4000), np.arange(4000)
    tracemalloc.start()
    built = NeighbourGraph(vectors, NO_QUERY)
    built.product(every), built.pairs(every, every, 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * 4000 * 4 / 3


@pytest.fixture
def library(monkeypatch, caplog):
    """A stand-in for the library, which notes what it is asked and what was said by then."""
    state = SimpleNamespace(cached={"org/cached"}, downloads=[], loads=0, encoded=[])

    class Model:
        device = SimpleNamespace(type="mock")

        def __init__(self, name, local_files_only=False):
            if name == "org/interrupted" and local_files_only:
                raise TypeError("Pooling lacks an argument")
            if name not in state.cached and (local_files_only or name == "org/absent"):
                raise OSError("no such model\nand much advice")
            if not local_files_only:
                state.downloads.append(caplog.text)
            state.loads += 1

        def encode(self, texts, **_options):
            state.encoded += texts
            return np.vstack([unit_vectors(1, len(text)) for text in texts])

    bars = SimpleNamespace(is_progress_bar_enabled=bool, disable_progress_bar=bool)
    monkeypatch.setitem(
        sys.modules, "sentence_transformers", SimpleNamespace(SentenceTransformer=Model)
    )
    monkeypatch.setitem(sys.modules, "transformers.utils", SimpleNamespace(logging=bars))
    similarity.load.cache_clear()
    yield state
    similarity.load.cache_clear()


def run_with(model):
    return cli("run", STORY, "--similarity", "embedding", "--set", f"similarity.model={model}")


def test_a_cached_model_is_loaded_once_and_without_the_network(library):
    assert run_with("org/cached").stderr == run_with("org/cached").stderr == ""
    assert (library.loads, library.downloads) == (1, [])


@pytest.mark.parametrize("model", ["org/new", "org/interrupted"])
def test_a_download_is_announced_first(library, model):
    assert run_with(model).exit_code == 0
    (said,) = library.downloads
    assert f"downloading the embedding model {model}" in said


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ("org/absent", "cannot load the embedding model 'org/absent'"),
        ("./absent", "there is no model folder './absent'"),
        ("some/absent/folder", "there is no model folder"),
        (str(STORY), "the folder of a sentence-transformers model (no such model)"),
    ],
)
def test_a_missing_model_is_the_user_s_to_fix(library, model, said):
    result = run_with(model)
    assert (result.exit_code, result.stdout, library.downloads) == (2, "", [])
    assert said in result.stderr


def test_without_the_extra_the_error_gives_the_command(library, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    result = run_with("org/cached")
    assert result.exit_code == 2
    assert 'pip install "sumfw[embeddings]"' in result.stderr


def test_a_text_is_encoded_once_and_forgotten_with_its_sentence(library):
    sentences = context_of("The dam held. The dam held. Crews left at dawn.").new
    Embedding("org/cached").build(sentences[:2], None)
    Embedding("org/cached").build(sentences, None)
    assert library.encoded == ["The dam held.", "Crews left at dawn."]
    del sentences
    gc.collect()
    assert not similarity.load("org/cached")._known


@pytest.mark.extras
class TestMiniLM:
    def test_weights_are_the_library_s_cosines_and_see_paraphrase(self):
        from sentence_transformers import SentenceTransformer

        texts = ["The bridge collapsed.", "A river crossing fell down.", "She likes ripe plums."]
        context = context_of(texts, similarity="embedding", query="broken viaduct")
        rows = context.rows(context.new)
        weights, relevance = context.graph.block(rows, rows), context.graph.relevance(rows)
        model = SentenceTransformer(Embedding().model, local_files_only=True)
        expected = literal_weights(model.encode([*texts, "broken viaduct"]))
        assert weights == pytest.approx(expected[:3, :3], abs=1e-3)
        assert relevance == pytest.approx(expected[3, :3], abs=1e-3)
        assert weights[0, 1] > weights[0, 2] + 0.3

    def test_once_cached_it_loads_without_a_connection(self, monkeypatch):
        similarity.load(Embedding().model)
        similarity.load.cache_clear()
        attempts = []
        for call in ("socket.getaddrinfo", "socket.socket.connect"):
            monkeypatch.setattr(call, lambda *arguments: attempts.append(arguments) or 1 / 0)
        similarity.load(Embedding().model)
        assert attempts == []

    @pytest.mark.parametrize("check", sumfw.testing.checks("similarity"), ids=str)
    def test_conforms(self, check):
        check(Embedding())

    @pytest.mark.parametrize("selector", sorted(registry().offers["selector"].keys() - {"editor"}))
    @pytest.mark.parametrize("ranker", sorted(registry().offers["ranker"]))
    def test_with_every_ranker_and_selector(self, ranker, selector):
        flood = "The river flooded the town. Crews closed the old bridge. Schools stayed shut."
        cases = [
            (flood, "Rain fell on the hills for days.", "flood damage", 2),
            (flood, (), None, 2),
            ("The dam held.", (), None, 1),
            ("The dam held. The dam held. The dam held. Crews left at dawn.", (), None, 2),
            ("It is. So it was. And then.", "It was.", None, 2),
            ("河水淹没了小镇。救援队关闭了旧桥。学校停课。", (), None, 2),
            (flood, flood, None, 0),
        ]
        for new, read, query, count in cases:
            settings = {"ranker": ranker, "selector": selector, "query": query, "sentences": 2}
            summary = sumfw.summarize(new, read=read, similarity="embedding", **settings)
            assert len({pick.text for pick in summary.sentences}) == count, new
            assert all(np.isfinite(pick.score) for pick in summary.sentences)

    def test_a_folder_gives_the_same_bytes_with_other_threads_and_nothing_else(self, tmp_path):
        from sentence_transformers import SentenceTransformer

        arguments = ["run", *sorted(STORY.iterdir())[:2], "--format", "json"]
        expected = cli(*arguments, "--similarity", "embedding").stdout
        SentenceTransformer(Embedding().model, local_files_only=True).save(str(tmp_path))
        arguments += ["--similarity", "embedding", "--set", f"similarity.model={tmp_path}"]
        command = [sys.executable, "-m", "sumfw", *arguments]
        environment = {"OMP_NUM_THREADS": "3", "HF_HUB_OFFLINE": "1", "HOME": str(tmp_path)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert done.stdout.replace(str(tmp_path), Embedding().model) == expected
        assert done.stderr == ""

    def test_a_folder_that_holds_no_model(self, tmp_path):
        result = run_with(tmp_path)
        assert (result.exit_code, result.stdout) == (2, "")
        assert f"cannot load the embedding model '{tmp_path}'" in result.stderr
