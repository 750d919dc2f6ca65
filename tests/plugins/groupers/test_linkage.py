import math
from collections import Counter
from itertools import combinations, product
from statistics import mean

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import sumfw
from sumfw_plugins.groupers.linkage import grouper
from sumfw_plugins.groupers.linkage.grouper import UNSEEN, Linkage

articles = st.lists(st.sampled_from([f"w{n}" for n in range(25)]), min_size=1, max_size=9)


def documents(word_lists):
    return [sumfw.Document(" ".join(words)) for words in word_lists]


def cosines(word_lists):
    holders = Counter(word for words in word_lists for word in set(words))
    rarity = {w: 1 + math.log((1 + len(word_lists) + UNSEEN) / (1 + n)) for w, n in holders.items()}
    vectors = [
        {word: (1 + math.log(count)) * rarity[word] for word, count in Counter(words).items()}
        for words in word_lists
    ]
    return lambda i, j: (
        sum(x * vectors[j].get(w, 0) for w, x in vectors[i].items())
        / (math.hypot(*vectors[i].values()) * math.hypot(*vectors[j].values()))
    )


@given(st.lists(articles, min_size=1, max_size=8))
def test_it_equals_merging_the_nearest_groups_by_hand(word_lists):
    cosine, groups = cosines(word_lists), [(n,) for n in range(len(word_lists))]
    while len(groups) > 1:
        pairs = [
            (mean(cosine(*p) for p in product(a, b)), a, b) for a, b in combinations(groups, 2)
        ]
        (best, a, b), *others = sorted(pairs, reverse=True)
        if best < Linkage().threshold:
            break
        assume(not others or best - others[0][0] > 1e-9)
        groups = [group for group in groups if group not in (a, b)] + [a + b]
    labels = Linkage().group(documents(word_lists), [], "en")
    found = [{n for n, label in enumerate(labels) if label == each} for each in set(labels)]
    assert sorted(map(sorted, found)) == sorted(map(sorted, groups))


@given(st.lists(articles, min_size=2, max_size=9))
def test_the_size_of_a_block_changes_nothing(word_lists):
    whole = Linkage().group(documents(word_lists), [], "en")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grouper, "_BLOCK", 2)
        assert Linkage().group(documents(word_lists), [], "en") == whole


def test_a_group_joins_the_nearest_read_story_or_none():
    read = [documents([["cup", "rovers"]]), documents([["dam", "orle"], ["dam", "leak"]])]
    assert Linkage().group(documents([["tax"], ["leak", "dam"], ["rovers"]]), read, "en") == [
        2,
        1,
        0,
    ]


def test_too_many_articles_are_refused():
    with pytest.raises(sumfw.UserError, match="limit of 10,000"):
        Linkage().group([sumfw.Document("a")] * 10_001, [], "en")
