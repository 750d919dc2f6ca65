"""`follow` on documents that come back edited."""

import json

import pytest

import sumfw
from support import cli

STORES = "Inkwell stores your drafts on servers in Norway."
REFUND = "You get a full refund within 30 days."
SHARE = "We may share your data with partners, with your consent."
SELL = "We now sell your location to advertisers."
FLOOD = "The flood has killed 12 people in the valley."


@pytest.fixture
def page(tmp_path):
    def write(*blocks, name="terms.md"):
        (tmp_path / name).write_text("\n\n".join(blocks))
        return tmp_path / name

    return write


@pytest.fixture
def story():
    return sumfw.Story("s")


def told(summary):
    return [pick.text for pick in summary.sentences], [pick.text for pick in summary.removed or ()]


def test_removals_are_shown_logged_and_undone(story, page):
    story.update(page("# Terms", "## Money", STORES, REFUND, SHARE))
    update = story.update(page("# Terms", "## Money", STORES, cut := SHARE[:36] + "."))
    assert told(update) == ([cut], [REFUND])
    assert (update.sentences[0].was, update.removed[0].under) == (SHARE, "Terms > Money")
    logged = story.log().summaries[-1]
    assert (logged.sentences, logged.removed) == (update.sentences, update.removed)
    assert REFUND in cli("follow", "s", "--log").stdout
    assert story.update().reason.startswith("nothing new")
    story.undo()
    assert told(story.update()) == told(update)


def test_a_removal_alone_is_news(story, page):
    story.update(page(STORES, REFUND, SHARE))
    page(STORES, SHARE)
    result = cli("follow", "s", "--exit-code")
    assert (result.exit_code, REFUND in result.stdout, "nothing" in result.stderr) == (
        0,
        True,
        False,
    )


def test_more_reaches_every_edit_and_the_minor_ones_last(page):
    story = sumfw.Story(sentences=1)
    story.update(page(STORES.replace("servers", "servrs"), REFUND, SHARE, FLOOD))
    pages = [story.update(page(STORES, SHARE, SELL, FLOOD)), story.more(), story.more()]
    assert sorted(map(told, pages[:2])) == [([], [REFUND]), ([SELL], [])]
    assert [(pick.text, pick.mark) for pick in pages[2].sentences] == [(STORES, "a minor edit")]
    assert {sum(each.tally.values()) for each in pages} == {4}
    assert story.more().reason.startswith("nothing more")


def test_edits_and_news_share_the_limit(page):
    story = sumfw.Story(sentences=2)
    story.update(page(STORES, REFUND, SHARE, "Support answers within two days."))
    summary = story.update([page(STORES, SHARE, SELL), FLOOD])
    shown, removed = told(summary)
    assert (shown[0], len(shown + removed)) == (FLOOD, 2)
    assert summary.diagnostics["diff"]["more"] > 0


@pytest.mark.parametrize(
    "bad", ["The ferry is suspended on all routes.", "An outage has hit Europe; we are at work."]
)
def test_a_page_that_goes_back_is_news_each_time(story, page, bad):
    good = "The ferry is running normally on all routes."
    states = [good, bad, good, bad, good]
    assert [story.update(page(state)).text for state in states] == states


def test_a_renamed_file_keeps_its_versions(story, page, tmp_path):
    (tmp_path / "in").mkdir()
    first = page(STORES, REFUND, SHARE, name="in/old.md")
    story.update(tmp_path / "in")
    first.rename(tmp_path / "in" / "new.md")
    assert told(story.update()) == ([], [])
    page(STORES, SHARE, name="in/new.md")
    assert told(story.update()) == ([], [REFUND])


def test_another_article_in_the_same_file_removes_nothing(story, page):
    story.update(page(STORES, REFUND, SHARE))
    other = [FLOOD, "The county closed the old bridge to all traffic on Monday."]
    assert told(story.update(page(*other))) == (other, [])


@pytest.mark.parametrize("order", [1, -1])
def test_an_entry_that_falls_off_an_index_page_is_no_removal(story, page, order):
    entries = [f"- {each}" for each in (FLOOD, STORES, REFUND, SHARE, SELL)]
    story.update(page("# Latest", *entries[1:][::order], "Page made at 09:15"))
    summary = story.update(page("# Latest", *entries[:-1][::order], "Page made at 09:15"))
    assert told(summary) == ([FLOOD], [])
    (gone,) = story.more().removed
    assert (gone.text, gone.mark) == (SELL, "fell off the end of the page")


def test_an_edit_off_the_topic_is_held_back():
    story = sumfw.Story(query="flood")
    match = "United won the cup final by three goals on Saturday."
    story.update([sumfw.Document(FLOOD, "a"), sumfw.Document(match, "b")])
    edited = [FLOOD.replace("12", "40"), match.replace("three", "four")]
    assert story.update(map(sumfw.Document, edited, "ab")).text == edited[0]
    assert story.more().sentences[0].mark == "off topic"


def test_an_edited_entry_of_a_feed_is_compared_with_its_old_self(page):
    def feed(text):
        item = f"<item><guid>7</guid><title>Terms</title><description>{text}</description></item>"
        return page(f'<rss version="2.0"><channel>{item}</channel></rss>', name="feed.rss")

    cli("follow", "s", feed(f"{STORES} {REFUND} {SHARE}"))
    update = json.loads(cli("follow", "s", feed(f"{STORES} {SHARE}"), "--format", "json").stdout)
    assert [(each["text"], each["document"]) for each in update["removed"]] == [(REFUND, "7")]
