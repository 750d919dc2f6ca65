import pytest

import sumfw
from sumfw_plugins.groupers.linkage import grouper
from sumfw_plugins.groupers.linkage.grouper import Linkage


def documents(word_lists):
    return [sumfw.Document(" ".join(words)) for words in word_lists]


def article(*kinds):
    """Words that are shared by all articles which name the same kind: (kind, how many)."""
    return [f"{kind}x{n}" for kind, size in kinds for n in range(size)]


@pytest.mark.parametrize("unrelated", [0, 40])
def test_like_stories_are_parted_only_among_others_of_their_field(unrelated, monkeypatch):
    monkeypatch.setattr(grouper, "_BLOCK", 3)  # So that the cosines come from several blocks.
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
