"""What a story told is kept apart from what it has only seen, and nothing is lost between them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from support import STORY, cli

FACTS = [
    "The county closed the old bridge to all traffic.",
    "Schools will stay shut for the rest of the week.",
    "Engineers brought large pumps to lower the reservoir.",
    "Parliament voted to double the tax on sugary drinks.",
    "Astronomers found a bright comet beyond Neptune.",
    "Rovers won the football final by three goals.",
]
BRIDGE, SCHOOLS, PUMPS, TAX, COMET, CUP = FACTS
TOLL = "The flood has killed {} people in the valley."


class First:
    """A selector that takes the first sentences that fit, and notes each history."""

    def __init__(self):
        self.histories = []

    def select(self, context, budget, ranker, scorer):
        self.histories.append([sentence.text for sentence in context.history])
        return context.fill(budget, context.eligible)


def one_at_a_time(name=None, **more):
    return sumfw.Story(name, **{"selector": First(), "sentences": 1, **more})


def rest(story):
    return [pick for page in iter(lambda: story.more().sentences, ()) for pick in page]


def texts(picks):
    return [pick.text for pick in picks]


def test_an_unshown_fact_is_news_when_another_document_has_it():
    story = one_at_a_time()
    story.update(f"{BRIDGE} {SCHOOLS}")
    assert story.update(f"{BRIDGE} {SCHOOLS}").reason.startswith("nothing new")
    assert story.update(f"{BRIDGE} {SCHOOLS} {PUMPS}").text == SCHOOLS
    assert (story.waiting, texts(rest(story)), story.waiting) == (1, [PUMPS], 0)


def test_only_a_told_sentence_is_the_old_side_of_a_change():
    story = one_at_a_time()
    story.update(f"{BRIDGE} {TOLL.format(12)}")
    assert story.update(TOLL.format(40)).sentences[0].was is None
    assert story.update(TOLL.format(41)).sentences[0].was == TOLL.format(40)
    assert [(p.text, p.mark, p.was) for p in rest(story)] == [
        (TOLL.format(12), "out of date", None)
    ]


def test_an_edit_is_reported_against_the_version_last_seen():
    story = one_at_a_time()
    story.update(sumfw.Document(f"{BRIDGE} {TOLL.format(12)} {SCHOOLS}", "page"))
    update = story.update(sumfw.Document(f"{BRIDGE} {TOLL.format(40)} {SCHOOLS}", "page"))
    assert update.sentences[0].was == TOLL.format(12)
    assert [(p.text, p.mark) for p in rest(story)] == [
        (SCHOOLS, None),
        (TOLL.format(12), "out of date"),
    ]


def test_more_starts_with_the_latest_update_and_leaves_out_what_was_told_since():
    story = one_at_a_time()
    crack = "Engineers found a deep crack in the old Harrow dam after the spring flood."
    story.update(f"{BRIDGE} {SCHOOLS} {crack}")
    story.update("After the spring flood, engineers found a deep crack in the old Harrow dam.")
    story.update(f"{TAX} {COMET}")
    story.update(SCHOOLS)
    assert [(pick.text, pick.mark) for pick in rest(story)] == [(COMET, None), (crack, "retold")]


def test_more_calls_no_sentence_a_change_of_another_in_its_document():
    story, later = one_at_a_time(), TOLL.format(12)
    story.update(f"{TOLL.format(40)} {later}")
    assert [(pick.text, pick.was) for pick in rest(story)] == [(later, None)]


def test_as_many_sentences_wait_as_more_gives_and_then_all_were_told_once():
    story, documents = sumfw.Story(words=60, selector="top"), sumfw.read(STORY)[:6]
    for start in 0, 2, 4:
        story.update(documents[start : start + 2])
    assert story.waiting == len(rest(story))
    assert sorted(texts(story.log().sentences)) == sorted(
        {*texts(sumfw.Pipeline().analyse(documents))}
    )


def test_the_history_is_what_was_told_in_the_order_told():
    story = one_at_a_time(selector=(selector := First()))
    story.update(sumfw.Document(f"{BRIDGE} {SCHOOLS} {CUP}", date="2025-03-09"))
    story.update(sumfw.Document(TAX, date="2025-03-01"))
    story.more()
    story.update(f"{COMET} {PUMPS}")
    assert selector.histories[-1] == [BRIDGE, TAX, SCHOOLS]


@settings(max_examples=25)
@given(
    st.lists(
        st.sampled_from(["more", "undo"])
        | st.lists(st.sampled_from(FACTS), min_size=1, unique=True),
        max_size=7,
    ),
    st.booleans(),
)
def test_whatever_the_reader_does_each_fact_is_told_exactly_once(steps, as_digest):
    story, seen = one_at_a_time(), set()
    update = story.digest if as_digest else story.update
    for step in steps:
        if step == "more":
            story.more()
        elif step != "undo":
            update(" ".join(step))
            seen.update(step)
        elif story.log().summaries:
            story.undo()
    update()
    waiting = story.waiting
    assert len(rest(story)) == waiting or as_digest
    told = texts(story.log().sentences)
    # Two stories of one digest may both tell a sentence.
    assert sorted({*told} if as_digest else told) == sorted(seen)


@pytest.mark.parametrize("reach", ["update", "more"])
def test_what_was_undone_comes_back_without_its_source(reach):
    story = sumfw.Story("s")
    first = story.update(BRIDGE)
    story.undo()
    assert (story.log().summaries, story.search("bridge").text, story.waiting) == ((), BRIDGE, 1)
    assert getattr(story, reach)().sentences == first.sentences
    assert (story.more().text, sumfw.Story.stored()[0].documents) == ("", 1)


def test_undo_keeps_an_entry_that_a_later_version_drops():
    story, versions = sumfw.Story(), [FACTS[:3], FACTS[:4], [*FACTS[:3], COMET]]
    pages = [sumfw.Document("\n\n".join(lines), "page") for lines in versions]
    story.update(pages[0]), story.update(pages[1]), story.undo()
    assert {TAX, COMET} <= {*texts(story.update(pages[2]).sentences)}


def test_reading_in_full_is_remembered_until_it_is_taken_back():
    def follow(*lines, flags=()):
        return cli("follow", "s", "-", "--sentences", 1, *flags, input=" ".join(lines))

    assert "recorded as read" in follow(BRIDGE, SCHOOLS, flags=["--read-in-full"]).stderr
    assert "nothing new" in follow(SCHOOLS, BRIDGE).stderr
    assert "read_in_full = true" in cli("follow", "--list").stdout
    closing = follow(TAX, COMET, CUP, flags=["--no-read-in-full"]).stderr.splitlines()[-1]
    assert (
        closing == "1 new document stored, 1 sentence recorded as told; 2 sentences wait for --more"
    )
    assert cli("follow", "s", "--more").stderr.strip() == "1 sentence waits for --more"


def test_more_repeats_nothing_that_an_earlier_day_read_in_full_had():
    story = one_at_a_time(read_in_full=True)
    story.update(sumfw.Document(BRIDGE, date="2025-03-01"))
    story.update(sumfw.Document(f"{TAX} {BRIDGE} {COMET}", date="2025-03-02"))
    assert texts(rest(story)) == [COMET]


def test_a_timeline_tells_a_fact_that_an_earlier_period_had_no_room_for():
    days = [(f"{BRIDGE} {SCHOOLS}", "2025-03-01"), (f"{SCHOOLS} {BRIDGE}", "2025-03-02")]
    documents = [sumfw.Document(text, date=day) for text, day in days]
    assert texts(sumfw.timeline(documents, selector=First(), sentences=1).sentences) == FACTS[:2]


@pytest.mark.parametrize("form", ["The build is {}.", "Build status: {}"])
@pytest.mark.parametrize("name", ["", "same", "run-{}"])
def test_a_state_that_returns_is_news_each_time_without_dates(form, name):
    story, states = sumfw.Story(), ["passing", "failing", "passing", "passing", "failing"]
    reports = [sumfw.Document(form.format(state), name.format(n)) for n, state in enumerate(states)]
    assert [story.update(report).has_news for report in reports] == [True, True, True, False, True]


def test_old_results_that_are_fetched_again_are_no_returning_state():
    story, results = sumfw.Story(), ["The build is passing.", "The build is failing."]
    story.update(results[0]), story.update(results[1])
    assert [story.update(results).text for _ in range(2)] == ["", ""]


def test_metadata_comes_back_untouched():
    metadata = {"page": 3, "tags": ["a", None], "é": 0.5}
    one_at_a_time("s").update(sumfw.Document(f"{BRIDGE} {SCHOOLS}", metadata=metadata))
    story = sumfw.Story("s", mute="schools")
    results = story.log(), sumfw.Story("s").more(), story.search("bridge"), story.undo()
    assert [result.sentences[0].document.metadata for result in results] == [metadata] * 4


@pytest.mark.parametrize("call", ["update", "digest"])
def test_a_selector_that_fails_records_nothing(call):
    class Down:
        concurrency = 2

        def select(self, *_):
            raise sumfw.UserError("the server is down")

    sumfw.Story("s").update(BRIDGE)
    with pytest.raises(sumfw.Error, match="the server is down"):
        getattr(sumfw.Story("s", selector=Down()), call)([TAX, COMET])
    assert (sumfw.Story.stored()[0].documents, sumfw.Story("s").waiting) == (1, 0)


def test_what_a_selector_passes_over_waits():
    class Nothing:
        def select(self, *_):
            return sumfw.Selection(())

    story = sumfw.Story(selector=Nothing())
    update = story.update(f"{BRIDGE} {SCHOOLS}")
    assert (update.text, update.tally["more"], story.waiting) == ("", 2, 2)
    assert story.update().reason.startswith("nothing new")
    assert texts(rest(story)) == [BRIDGE, SCHOOLS]


def test_a_selector_that_waits_on_a_network_gets_the_stories_of_a_digest_at_once():
    class Remote(First):
        concurrency, all_here = 3, threading.Barrier(3, timeout=30)

        def select(self, *arguments):
            self.all_here.wait()
            return super().select(*arguments)

    news = [TAX, COMET, CUP]
    assert sumfw.digest(news, selector=Remote()).text == sumfw.digest(news, selector=First()).text


@pytest.mark.parametrize("name", [None, "s"])
def test_threads_that_share_a_story_are_told_each_fact_once(name):
    story = sumfw.Story(name, selector=First())
    with ThreadPoolExecutor(6) as pool:
        updates = [*pool.map(story.update, (f"{fact} {TOLL.format(12)}" for fact in FACTS))]
    told = [text for update in updates for text in texts(update.sentences)]
    assert sorted(told) == sorted([*FACTS, TOLL.format(12)])


def test_an_unshown_figure_between_two_told_ones_is_out_of_date():
    story = one_at_a_time()
    for text in TOLL.format(12), f"{BRIDGE} {TOLL.format(20)}", TOLL.format(40):
        story.update(text)
    assert [(p.text, p.mark, p.was) for p in rest(story)] == [
        (TOLL.format(20), "out of date", None)
    ]


def test_what_cannot_fit_a_limit_in_characters_waits_and_hides_nothing():
    story, short = one_at_a_time("s", query="bridge"), "Rovers won."
    story.update([BRIDGE, short])
    story.update(f"The bridge fell. {BRIDGE.replace('closed', 'will close')[:-1]} in the valley.")
    small = sumfw.Story("s", characters=20, query="bridge")
    assert [(pick.text, pick.mark) for pick in rest(small)] == [(short, "off topic")]
    assert ("raise --characters" in small.more().reason, story.waiting) == (True, 1)
    assert len(rest(story)) == 1


def test_an_edit_that_cannot_fit_a_limit_in_characters_waits():
    story = sumfw.Story("s", characters=50)
    story.update(sumfw.Document(f"{BRIDGE}\n\n{SCHOOLS}", "page"))
    update = story.update(sumfw.Document(f"{BRIDGE}\n\n{SCHOOLS}\n\n{PUMPS}", "page"))
    assert update.reason == "no edit fits in 50 characters; raise --characters"
    assert sumfw.Story("s", characters=60).more().text == PUMPS
