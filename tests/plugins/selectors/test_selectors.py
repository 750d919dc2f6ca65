import attrs
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from support import context_of, cosine, texts


@attrs.define
class Recording:
    """Prefers earlier sentences, and keeps what it was shown."""

    shown: list = attrs.field(factory=list, init=False)

    def rank(self, context):
        self.shown.append([len(context.history), len(context.selected), len(context.candidates)])
        return [-float(i) for i in range(len(context.candidates))]


def select(context, budget, ranker=None, **spec):
    return sumfw.create("selector", spec).select(context, budget, ranker or Recording(), None)


def lines(*sentences, read=()):
    return context_of("\n".join(sentences), read, preprocessor="lines")


def test_top_passes_over_what_does_not_fit():
    context = lines("dam holds", "road shut near the old town", "crews rest")
    chosen = select(context, sumfw.Budget(5), name="top")
    assert [sentence.text for sentence in chosen] == ["dam holds", "crews rest"]


def test_top_skips_what_is_over_its_threshold():
    context = lines("old dam holds", "old dam holds firm", "crews rest")
    chosen = select(context, sumfw.Budget(2, "sentences"), name="top", threshold=0.8)
    assert [sentence.text for sentence in chosen] == ["old dam holds", "crews rest"]


def test_updatesum_ranks_again_after_each_choice():
    context, budget = lines("dam", "road", "town", read="rain"), sumfw.Budget(2, "sentences")
    separate, incorporate = Recording(), Recording()
    select(context, budget, separate, name="updatesum")
    select(context, budget, incorporate, name="updatesum", strategy="incorporate")
    assert separate.shown == [[1, 0, 3], [1, 1, 2]]
    assert incorporate.shown == [[1, 0, 3], [2, 0, 2]]


@given(texts(2), st.sampled_from([0.31, 0.73]))
def test_each_step_of_mmr_takes_the_greatest_marginal_relevance(new, balance):
    context = context_of(new, preprocessor="lines")
    chosen = select(context, sumfw.Budget(3, "sentences"), name="mmr", balance=balance)
    for step, sentence in enumerate(chosen):
        marginal = {
            s: balance * (1 - context.new.index(s) / (len(context.new) - 1))
            - (1 - balance) * max((cosine(s, c) for c in chosen[:step]), default=0)
            for s in context.choose(*chosen[:step]).eligible
        }
        assert marginal[sentence] >= max(marginal.values()) - 1e-9
