"""ROUGE against its definitions written out, and on text in any script."""

import json
import pickle
from collections import Counter
from itertools import combinations
from random import Random
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from sumfw import rouge
from sumfw_plugins.metrics.rouge.metric import Rouge
from sumfw_plugins.metrics.rouge.subsequences import find_union_lcs, find_union_weighted_lcs
from support import cli

sentences = st.lists(st.sampled_from("abcde"), max_size=12).map(tuple)


def joined(text):
    return "\n".join(map(" ".join, text))


def one(measure, summary, references, **options):
    (score,) = rouge(summary, references, measures=measure, **options).values()
    return score["precision"], score["recall"], score["f"]


def marks_by_table(reference, sentence, weight):
    """The whole table, and the walk back through it. A weight of 1 is the plain LCS."""
    table, runs = Counter(), Counter()
    for i, ours in enumerate(reference, 1):
        for j, theirs in enumerate(sentence, 1):
            if ours == theirs:
                k = runs[i - 1, j - 1]
                table[i, j] = table[i - 1, j - 1] + (k + 1) ** weight - k**weight
                runs[i, j] = k + 1
            else:
                table[i, j] = max(table[i - 1, j], table[i, j - 1])
    i, j = len(reference), len(sentence)
    while i and j:
        if reference[i - 1] == sentence[j - 1]:
            i, j = i - 1, j - 1
            yield i
        elif table[i - 1, j] >= table[i, j - 1]:
            i -= 1
        else:
            j -= 1


def union_by_table(reference, summary, weight):
    return sorted({i for each in summary for i in marks_by_table(reference, each, weight)})


def draw_pairs(count):
    """Yield seeded pairs of texts. For hundreds of cases, this is much quicker than hypothesis."""
    random = Random(0)

    def draw_text():
        lengths = random.choices(range(13), k=random.randrange(5))
        return [tuple(random.choices("abcde", k=length)) for length in lengths]

    return ((draw_text(), draw_text()) for _ in range(count))


def test_the_bit_parallel_lcs_makes_the_choices_of_the_table():
    for reference, summary in draw_pairs(300):
        wanted = [line[i] for line in reference for i in union_by_table(line, summary, 1)]
        assert find_union_lcs(reference, summary) == wanted


def test_rouge_l_counts_a_mark_while_the_summary_has_the_word_to_spare():
    for reference, summary in draw_pairs(50):
        marked = Counter(line[i] for line in reference for i in union_by_table(line, summary, 1))
        hits = (marked & Counter(joined(summary).split())).total()
        recall = hits / (sum(map(len, reference)) or 1)
        assert one("L", joined(summary), joined(reference))[1] == round(recall, 5)


@pytest.mark.parametrize("weight", [1.2, 2.0])
def test_the_weighted_lcs_makes_the_choices_of_the_table(weight):
    for reference, summary in draw_pairs(100):
        for line in reference:
            wanted = set(union_by_table(line, summary, weight))
            assert find_union_weighted_lcs(line, summary, weight) == wanted


@given(sentences, sentences, st.integers(0, 5))
def test_skip_bigrams_are_the_pairs_within_reach(summary, reference, skip):
    def units(tokens):
        pairs = combinations(range(len(tokens)), 2)
        near = [(tokens[i], tokens[j]) for i, j in pairs if j - i - 1 <= skip]
        return Counter([*near, *tokens[:-1]])

    recall = (units(summary) & units(reference)).total() / (units(reference).total() or 1)
    assert one(f"SU{skip}", " ".join(summary), " ".join(reference))[1] == round(recall, 5)


def test_the_profiles_agree_on_plain_words():
    for pair in draw_pairs(30):
        perl, unicode = (rouge(*map(joined, pair), profile=each) for each in ("perl", "unicode"))
        assert perl == unicode
        assert all(0 <= value <= 1 for score in perl.values() for value in score.values())


GEESE = "The geese were flying south.", "A goose flew south.\nIt was cold."


@pytest.mark.parametrize(
    ("measure", "summary", "reference", "options", "wanted"),
    [
        ("W-1.2", "a b c d", "a b c d", {}, (1, 0.75786, 0.86225)),
        ("W-1.2", "a b", "b\na b", {}, (0.5, 0.30327, 0.37754)),
        ("SU4", "b a", "a b", {}, (0, 0, 0)),
        ("L", "b a\na", "a b", {}, (0.33333, 0.5, 0.4)),
        ("1", " a b c", "a b c", {"max_words": 3}, (1, 0.66667, 0.8)),
        ("L", *["aa bb\ncc dd\nee ff"] * 2, {"max_bytes": 7}, (1, 0.5, 0.66667)),
        ("L", "cc", "aa bb\ncc", {"max_bytes": 6}, (0, 0, 0)),
        ("1", *GEESE, {}, (0.4, 0.28571, 0.33333)),
        ("1", *GEESE, {"exceptions": False}, (0.2, 0.14286, 0.16667)),
    ],
)
def test_quirks_of_the_script(measure, summary, reference, options, wanted):
    assert one(measure, summary, reference, **options) == wanted


def test_jackknifing_is_the_mean_with_each_reference_left_out():
    references = ["a b c d", "a x", "y z w"]
    parts = [one("1", "a b c", pair, combine="best") for pair in combinations(references, 2)]
    wanted = tuple(round(fmean(column), 5) for column in zip(*parts, strict=True))
    assert one("1", "a b c", references, combine="best", jackknife=True) == wanted
    assert wanted != one("1", "a b c", references, combine="best")
    assert one("1", "a b", "a c", jackknife=True) == (0.5, 0.5, 0.5)


def test_stop_words_go_before_pairs_are_made():
    assert one("2", "The dam's wall", "a dam of the wall", remove_stop_words=True) == (1, 1, 1)


def test_a_stop_list_is_read_and_signed(tmp_path):
    path = tmp_path / "stop.txt"
    path.write_text("DAM\r\nwall\r\n", "utf-16")
    assert one("1", "the dam", "the wall", stop_list=str(path)) == (1, 1, 1)
    before = Rouge(stop_list=str(path)).signature()
    path.write_text("dam")
    assert one("1", "the dam", "the wall", stop_list=str(path)) == (1, 0.5, 0.66667)
    assert Rouge(stop_list=str(path)).signature() != before


@pytest.mark.parametrize(
    ("language", "summary", "reference", "recall"),
    [
        ("ru", "Мост открыт", "МОСТ ОТКРЫТ!", 1),
        ("hi", "पुल खुला", "पुल खोल दिया गया।", 0.25),
        ("ar", "فُتِحَ الجـسر", "فتح الجسر", 1),
        ("he", "הַגֶּשֶׁר נפתח", "הגשר נסגר", 0.5),
        ("zh-CN", "大桥开放", "大桥已关闭。", 0.4),
        ("zh", "5G基站", "５Ｇ 基站", 1),
        ("fr", "l’e\u0301te\u0301", "L'été", 1),
        ("tr", "İzmir", "izmir", 1),
    ],
)
def test_other_scripts(language, summary, reference, recall, caplog):
    assert one("1", summary, reference, language=language, stem=False)[1] == recall
    assert not caplog.messages


def test_other_languages_are_stemmed_and_cut_in_their_own_way():
    assert one("1", "ponts fermés", "pont fermé", language="fr") == (1, 1, 1)
    assert one("1", "大桥开放", "大桥关闭", language="zh", max_words=2) == (1, 1, 1)
    assert one("1", "мост да", "мост нет", language="ru", max_bytes=10) == (1, 1, 1)
    assert "stem:no" in rouge("桥", "桥", language="zh").signature


def test_the_perl_profile_warns_when_it_drops_text_but_not_of_a_name(caplog):
    rouge("Zoë Müller left the café.", "She left.")
    assert not caplog.messages
    assert one("1", "Мост открыт", "Мост открыт", language="en") == (0, 0, 0)
    assert "dropped" in caplog.text


@pytest.mark.parametrize(
    ("summary", "reference"), [(".", "a b"), ("a b", "."), ("a", "b"), ("", "")]
)
def test_nothing_shared_is_zero(summary, reference):
    assert {v for score in rouge(summary, reference).values() for v in score.values()} == {0}


def test_a_very_long_sentence_is_scored():
    sentence = " ".join(f"w{i % 300}" for i in range(1100))
    assert rouge(sentence, sentence)["ROUGE-L"]["f"] == 1


@pytest.mark.parametrize(
    ("summary", "references", "options", "cause"),
    [
        ("a", [], {}, "at least one reference"),
        ("a", [["a"]], {}, "is a str"),
        ("a", "a", {"measures": "ROUGE-X"}, "unknown measure 'ROUGE-X'"),
        ("a", "a", {"stem": [True]}, r"must be bool, not \[True\]"),
        ("a", "a", {"stem": {}}, "must be bool"),
        ("a", "a", {"measures": []}, "unknown measure"),
        ("a", "a", {"max_words": 5, "max_bytes": 5}, "not both"),
        ("a", "a", {"stop_list": "absent.txt"}, "absent.txt"),
        ("a", "a", {"language": "English"}, "must be a code"),
        pytest.param("a " * 10_001, "a", {}, "leave them out", id="aligned"),
        pytest.param("a " * 3000, "a", {"measures": "S*"}, "skip-bigrams", id="pairs"),
        pytest.param("a" * 1_000_001, "a", {}, "characters", id="characters"),
    ],
)
def test_refusals(summary, references, options, cause):
    with pytest.raises(sumfw.UserError, match=cause):
        rouge(summary, references, **options)


def test_every_setting_shows_in_the_signature():
    changes = {
        "profile": "unicode",
        "stem": False,
        "exceptions": False,
        "remove_stop_words": True,
        "max_words": 9,
        "max_bytes": 9,
        "combine": "best",
        "jackknife": True,
        "alpha": 0.2,
    }
    metrics = [Rouge(), *(Rouge(**{key: value}) for key, value in changes.items())]
    assert len({metric.signature() for metric in metrics}) == len(metrics)
    assert pickle.loads(pickle.dumps(metrics)) == metrics


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s").write_text("The dam held.\r\n", "utf-16")
    for name, text in {"a": "The old dam held.", "b": "Roads are shut.", "empty": "\n"}.items():
        (tmp_path / name).write_text(text)


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    "arguments",
    [
        "s --reference a b",
        "s --reference=a b",
        "s --reference a --reference b",
        "--reference a --reference b s",
    ],
)
def test_score_takes_references_in_any_form(arguments):
    report = json.loads(cli("score", "--format", "json", *arguments.split()).stdout)
    wanted = rouge("The dam held.", ["The old dam held.", "Roads are shut."])
    assert report == {"signature": wanted.signature, "scores": wanted}


@pytest.mark.usefixtures("files")
def test_score_reads_a_pipe_and_prints_a_table():
    result = cli("score", "-", "--reference", "a", "--set", "metric.measures=1", input="The dam.")
    assert result.stdout.splitlines()[1].split() == ["ROUGE-1", "0.50000", "1.00000", "0.66667"]


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("s --reference empty", "empty: the reference is empty"),
        ("s --reference absent", "absent"),
        ("s b --reference a", "extra argument"),
        ("s --reference a --output a", "overwrite"),
        ("s --reference a --set metric.stemm=false", "did you mean 'stem'"),
    ],
)
def test_score_names_the_fault(arguments, cause):
    result = cli("score", *arguments.split())
    assert result.exit_code == 2
    assert cause in result.stderr


def test_the_function_refuses_a_reference_that_is_no_text():
    with pytest.raises(sumfw.UserError, match="is a str"):
        sumfw.rouge("The dam held.", None)
