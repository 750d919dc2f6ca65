import pytest

import sumfw


def sentences(text, kind="txt"):
    documents = sumfw.create("reader", kind).read(sumfw.Source(f"a.{kind}", text.encode(), kind))
    return [sentence.text for sentence in sumfw.Pipeline().analyse(documents)]


@pytest.mark.parametrize("ticks", ["`", "``"])
@pytest.mark.parametrize("code", ["tide.Table", "Stop. Wait here", "ok? Go : Stay", "a.b! C"])
def test_nothing_is_cut_between_backticks(ticks, code):
    first = f"Crews print {ticks}{code}{ticks} labels every day."
    assert sentences(f"{first} They like it.") == [first, "They like it."]


def test_a_stray_backtick_joins_nothing():
    assert len(sentences("It`s late now. The quay is shut. We`ll go home.")) == 3


@pytest.mark.parametrize(
    "text",
    [
        "Mend the message for an empty `tide.Table` that has no rows.",
        "Now an empty `tide.Table` prints nothing.",
        "The `tide.Table` class reads files.",
        "We now prefer `tide.TimeTable` objects.",
        "Rows come from reading `tide.Table`.",
        "Readers return `tide.Gap` for odd rows.",
    ],
)
def test_a_dotted_name_stays_whole_when_markdown_drops_its_backticks(text):
    assert sentences(text, "md") == [text.replace("`", "")]


@pytest.mark.parametrize("second", ["The crew went home.", "Divers found it later."])
def test_sentences_that_lost_their_space_are_still_cut(second):
    assert sentences(f"The old boat sank.{second}") == ["The old boat sank.", second]
