import math
from collections import Counter
from itertools import combinations, product
from statistics import mean

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import sumfw
from sumfw_plugins.groupers.linkage import grouper
from sumfw_plugins.groupers.linkage.grouper import ASSUMED, LEAD, SLOPE, UNSEEN, USUAL, Linkage

articles = st.lists(st.sampled_from([f"w{n}" for n in range(25)]), min_size=1, max_size=9)


def documents(word_lists):
    return [sumfw.Document(" ".join(words)) for words in word_lists]


def cosines(word_lists):
    holders = Counter(word for words in word_lists for word in set(words))
    rarity = {w: 1 + math.log((1 + len(word_lists) + UNSEEN) / (1 + n)) for w, n in holders.items()}
    vectors = [
        {
            word: (1 + math.log(count)) * rarity[word] / max(place / LEAD, 1) ** (1 / 3)
            for place, (word, count) in enumerate(Counter(words).items())
        }
        for words in word_lists
    ]
    return lambda i, j: (
        sum(x * vectors[j].get(w, 0) for w, x in vectors[i].items())
        / (math.hypot(*vectors[i].values()) * math.hypot(*vectors[j].values()))
    )


def linked(members, cosine):
    groups = [(n,) for n in members]
    while len(groups) > 1:
        pairs = [
            (mean(cosine(*p) for p in product(a, b)), a, b) for a, b in combinations(groups, 2)
        ]
        (best, a, b), *others = sorted(pairs, reverse=True)
        if best < Linkage().threshold:
            break
        assume(not others or best - others[0][0] > 1e-9)
        groups = [group for group in groups if group not in (a, b)] + [a + b]
    return groups


@settings(max_examples=25)
@given(st.lists(articles, min_size=1, max_size=10))
def test_it_equals_merging_the_nearest_groups_one_by_one(word_lists):
    cosine, everyone, penalty = cosines(word_lists), range(len(word_lists)), {}
    loose = linked(everyone, cosine)
    for group in loose:
        for n in group:
            outsiders = [cosine(n, m) for m in everyone if m not in group] + [USUAL] * ASSUMED
            penalty[n] = SLOPE * max(mean(outsiders) - USUAL, 0)
    groups = [
        part
        for group in loose
        for part in linked(group, lambda i, j: cosine(i, j) - penalty[i] - penalty[j])
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grouper, "_BLOCK", 3)  # So that the distances come from several blocks.
        labels = Linkage().group(documents(word_lists), [], "en")
    found = [{n for n, label in enumerate(labels) if label == each} for each in set(labels)]
    assert sorted(map(sorted, found)) == sorted(map(sorted, groups))


def article(*kinds):
    """Words that are shared by all articles which name the same kind: (kind, how many)."""
    return [f"{kind}x{n}" for kind, size in kinds for n in range(size)]


@pytest.mark.parametrize("unrelated", [0, 40])
def test_like_stories_are_parted_only_among_others_of_their_field(unrelated):
    pair = [
        article(("field", 3), ("senate", 1), (f"story{n // 2}", 6), (f"own{n}", 8))
        for n in range(4)
    ]
    field = [article(("field", 3), (f"other{n}", 15)) for n in range(14)]
    rest = [article((f"rest{n}", 18)) for n in range(unrelated)]
    assert Linkage().group(documents(pair + rest), [], "en")[:4] == [0, 0, 0, 0]
    assert Linkage().group(documents(pair + field + rest), [], "en")[:4] == [0, 0, 1, 1]


def test_late_words_count_for_less():
    shared, own, other = article(("a", 10)), article(("b", 60)), article(("c", 60))
    assert Linkage().group(documents([shared + own, shared + other]), [], "en") == [0, 0]
    assert Linkage().group(documents([own + shared, other + shared]), [], "en") == [0, 1]


def test_the_background_of_an_article_without_spaces_is_not_read():
    first, second, background = ([*map(chr, range(n, n + 300))] for n in (20_000, 21_000, 22_000))
    articles = [sumfw.Document("".join(own + background * 3)) for own in (first, second)]
    assert Linkage().group(articles, [], "zh") == [0, 1]


def test_articles_without_words_stay_alone():
    assert Linkage().group(documents([["the"], ["of"]]), [], "en") == [0, 1]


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
