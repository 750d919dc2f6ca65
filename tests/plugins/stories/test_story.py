"""`sumfw.Story` and `sumfw.timeline`: what a document is, and that nothing is out of reach."""

import json
from itertools import takewhile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from support import STORY, cli

FLOOD = "The flood has killed 12 people in the valley."
BRIDGE = "The county closed the old bridge to all traffic on Monday."
SCHOOLS = "Schools will stay shut for the rest of the week."
OPEN, CLOSED = (f"The airport is {state} to all flights." for state in ("open", "closed"))
ARTICLES = sorted(STORY.iterdir())


@pytest.fixture(params=[None, "stored"])
def story(request):
    return sumfw.Story(request.param)


@pytest.fixture
def publish(tmp_path):
    """Write a feed of entries, each a dict of RSS elements."""

    def write(*entries, name="feed.rss"):
        items = ("".join(f"<{tag}>{text}</{tag}>" for tag, text in e.items()) for e in entries)
        body = "".join(f"<item>{item}</item>" for item in items)
        (tmp_path / name).write_text(f'<rss version="2.0"><channel>{body}</channel></rss>')
        return tmp_path / name

    return write


def entry(day, text, hour=9, **more):
    date = f"{day:02} Mar 2025 {hour:02}:00:00 GMT"
    return {"guid": f"id-{day}-{hour}", "pubDate": date, "description": text, **more}


def pages(story):
    while (page := story.more()).sentences or page.removed:
        yield page


def test_the_library_and_the_command_share_a_story(capsys):
    first = sumfw.Story("s", words=40).update(ARTICLES[:3])
    assert capsys.readouterr() == ("", "")
    expected = sumfw.Story("s").peek(ARTICLES[3])
    shown = json.loads(cli("follow", "s", ARTICLES[3], "--format", "json").stdout)
    assert (shown, shown["pipeline"]["words"]) == (expected.to_dict(), 40)
    assert [each.text for each in sumfw.Story("s").log().summaries] == [first.text, expected.text]


def test_peek_more_undo_and_log(story):
    assert story.peek(FLOOD).text == story.update(FLOOD).text == FLOOD
    assert story.update([FLOOD, BRIDGE]).text == story.undo().text == BRIDGE
    assert story.update(BRIDGE).text == BRIDGE
    assert [each.text for each in story.log().summaries] == [FLOOD, BRIDGE]
    story.forget()
    assert story.update(FLOOD).text == FLOOD


def test_a_story_with_no_name_writes_nothing(tmp_path):
    story = sumfw.Story()
    assert (story.log().summaries, story.more().sentences) == ((), ())
    story.update(ARTICLES[0])
    assert story.update().reason.startswith("nothing new")
    assert not list(tmp_path.iterdir())


def test_what_was_not_delivered_is_not_recorded(story):
    with pytest.raises(ZeroDivisionError):
        story.update(FLOOD, deliver=lambda summary: 1 / 0)
    assert story.update(FLOOD).text == FLOOD


def test_an_object_that_no_plugin_offers_is_used_but_not_remembered():
    class Last:
        def rank(self, context):
            return range(len(context.candidates))

    story = sumfw.Story("s", ranker=Last(), selector="top", sentences=1)
    assert story.update(f"{FLOOD} {BRIDGE}").text == BRIDGE
    assert sumfw.Story("s").update(SCHOOLS).pipeline["ranker"]["name"] == "marginrank"


def test_a_state_that_returns_is_news_once_and_again_after_undo(story, publish):
    entries = [entry(day, text) for day, text in enumerate([OPEN, CLOSED, OPEN, OPEN], 1)]
    shown = [story.update(publish(*entries[n::-1])).text for n in range(3)]
    assert shown == [OPEN, CLOSED, OPEN]
    story.undo()
    assert story.update().sentences[0].was == CLOSED
    assert story.update(publish(*entries)).text == ""


def test_the_history_keeps_its_dates_when_it_is_analysed_again(publish):
    for day, text in enumerate([OPEN, CLOSED, OPEN], 1):
        sumfw.Story("s").update(publish(entry(day, text)))
    assert sumfw.Story("s", preprocessor="lines").update(publish(entry(4, OPEN))).text == ""


def test_a_new_entry_with_a_known_body_is_listed(story, publish):
    old, new = entry(1, "Comments", title="Quay closes"), entry(2, "Comments", title="Net fire")
    story.update(publish(old))
    summary = story.update(publish(new, old))
    assert [document.title for document in summary.headlines] == ["Net fire"]
    assert "nothing new" not in summary.reason
    assert story.log().summaries[-1].headlines == summary.headlines


def test_of_one_day_the_later_instant_wins(story):
    late, early = FLOOD.replace("12", "31"), FLOOD.replace("12", "4")
    reports = [
        sumfw.Document(late, date="2025-03-04T13:00-08:00"),
        sumfw.Document(early, date="2025-03-04T16:00+09:00"),
    ]
    assert story.update(reports).text == late
    assert story.log().to_dict()["summaries"][0]["sources"][0]["time"] == "13:00:00-08:00"


@pytest.mark.parametrize(
    "guid", [lambda fetch, day: "same", lambda fetch, day: f"{fetch}-{day}", lambda *_: ""]
)
@pytest.mark.parametrize("link", [{}, {"link": "https://example.org/"}])
def test_shared_changing_or_missing_guids_repeat_and_remove_nothing(story, publish, guid, link):
    texts = [FLOOD, BRIDGE, SCHOOLS, OPEN]
    for fetch in range(1, 4):
        window = [entry(n + 1, texts[n], guid=guid(fetch, n), **link) for n in (fetch, fetch - 1)]
        summary = story.update(publish(*window))
        assert summary.text.splitlines() == texts[fetch if fetch > 1 else 0 : fetch + 1]
        assert not summary.removed


def test_one_guid_in_two_feeds_is_two_documents(story, publish):
    feeds = publish(entry(1, FLOOD), name="a.rss"), publish(entry(1, BRIDGE), name="b.rss")
    story.update(feeds)
    summary = story.update(publish(entry(2, SCHOOLS), entry(1, FLOOD), name="a.rss"))
    assert (summary.text, summary.diagnostics["story"]["documents"]) == (SCHOOLS, 1)


def test_more_reaches_the_doubtful_last_and_marks_them():
    story = sumfw.Story(query="flood", sentences=1)
    story.update("Rescue officials said on Monday that the flood has cut off the northern valley.")
    retold = "The flood has cut off the northern valley, rescue officials said on Monday."
    match = "United won the cup final by three goals on Saturday."
    summary = story.update([retold, match, FLOOD, "The flood has closed every school in Orle."])
    assert summary.held_back == {"retold": 1, "off_topic": 1}
    rest = [page.sentences[0] for page in pages(story)]
    assert [pick.mark for pick in rest] == [None, "off topic", "retold"]
    assert (rest[2].text, rest[2].retells[:6]) == (retold, "Rescue")


def test_nothing_new_is_not_said_of_what_was_held_back():
    summary = sumfw.Story(query="flood").update(SCHOOLS)
    assert summary.reason == "no sentence is clearly news; held back: 1 off topic"


@settings(max_examples=8)
@given(st.integers(1, 9), st.sampled_from([None, "dam"]), st.sampled_from([25, 60]))
def test_every_sentence_is_shown_once_or_is_a_repeat(cut, query, words):
    documents = sumfw.read(STORY)
    read, new = documents[:cut], documents[cut : cut + 3]
    story = sumfw.Story(query=query, words=words, selector="top")
    first = story.update(read)
    summaries = [story.update(new), *takewhile(lambda page: page.sources[0] in new, pages(story))]
    shown = [pick.text for summary in summaries for pick in summary.sentences]
    sentences = sumfw.Pipeline().analyse(new)
    assert len(shown) == len(set(shown))
    assert {sum(summary.tally.values()) for summary in summaries} == {len(sentences)}
    assert {sentence.text for sentence in sentences} <= {*shown, *first.text.splitlines()}


def test_a_timeline_is_a_story_told_by_period():
    story = sumfw.Story(words=50)
    told = [story.update(document).text for document in sumfw.read(STORY)]
    timeline = sumfw.timeline(STORY, words=50)
    assert [each.text for each in timeline.summaries if each.reason != "no documents"] == told
    written = cli("timeline", STORY, "--words", 50, "--format", "json").stdout
    assert json.loads(written) == timeline.to_dict()


@pytest.mark.parametrize(
    "call",
    [
        lambda: sumfw.Story(" "),
        lambda: sumfw.Story().update(7),
        lambda: sumfw.Story().update(Path("absent.txt")),
        lambda: sumfw.Story().undo(),
        lambda: sumfw.Story("absent").more(),
        lambda: sumfw.timeline(STORY, by="year"),
    ],
)
def test_a_mistake_is_a_user_error(call):
    with pytest.raises(sumfw.UserError):
        call()


def test_deliver_may_look_at_a_story_in_memory_but_not_update_it():
    story = sumfw.Story()
    with pytest.raises(sumfw.UserError, match="not update"):
        story.update(SCHOOLS, deliver=lambda _: story.more())
    assert story.update(SCHOOLS, deliver=lambda _: story.waiting).text == SCHOOLS
    assert not story.update(SCHOOLS).has_news
