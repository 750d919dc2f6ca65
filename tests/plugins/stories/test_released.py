from hypothesis import given
from hypothesis import strategies as st

import sumfw
from sumfw.toolkit.recall import fingerprint, recall
from sumfw_plugins.stories.released import NEAREST, RECENT, SHARE, TOPIC, WHOLE

term_sets = st.frozensets(st.sampled_from("abcdefgh"), max_size=6)


def sentence(terms):
    return sumfw.Sentence("", sumfw.Document(""), 0, 0, 0, (), (), tuple(terms))


def prints(term_sets):
    return [fingerprint(sentence(terms)) for terms in term_sets]


@given(st.lists(term_sets, max_size=100), st.lists(term_sets, min_size=10, max_size=60))
def test_it_equals_a_search_of_every_pair(new, old):
    expected = set(range(len(old), len(old) + RECENT))
    for terms in filter(None, new):
        near = [i for i, held in enumerate(old) if len(terms & held) >= SHARE * len(terms)]
        near.sort(key=lambda i: (-len(terms & old[i]), len(old[i]), -i))
        expected.update(near[:NEAREST], [i for i in near if terms <= old[i]][:WHOLE])
    assert recall([*map(sentence, new)], prints(old) + prints(["a"]) * RECENT, None) == sorted(
        expected
    )


def test_a_short_history_is_recalled_whole():
    assert recall([sentence("a")], prints(["b", "c"]), None) == [0, 1]
    assert recall([sentence("a")], [], None) == []


def test_the_latest_sentences_on_the_topic_are_recalled():
    read = prints(["qb"] * 150 + ["c"] * (RECENT + 5))
    assert recall([sentence("a")], read, sentence("q"))[:-RECENT] == list(range(150 - TOPIC, 150))
