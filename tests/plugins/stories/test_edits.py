"""`follow` on documents that come back edited."""

import json
import re

import pytest

import sumfw
from sumfw._plugins.registry import registry
from sumfw_plugins.stories.follow.reports import make_closing_line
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


def test_the_indentation_of_code_is_an_edit_but_not_that_of_prose(story, page):
    story.update(page(STORES, "```\nif wet:\n  bail()\n```"))
    assert not story.update(page(f" {STORES}", "```\nif wet:\n  bail()\n```")).has_news
    [pick] = story.update(page(STORES, "```\nif wet:\nbail()\n```")).sentences
    assert pick.status == "changed"


def test_an_edit_waits_while_the_plugin_diff_is_blocked(story, page, monkeypatch):
    story.update(page(STORES, REFUND, SHARE))
    page(STORES, SHARE)
    with monkeypatch.context() as patch:
        patch.setenv("SUMFW_BLOCK", "diff")
        registry.cache_clear()
        result = cli("follow", "s")
    registry.cache_clear()
    assert (result.exit_code, result.stdout) == (2, "")
    assert "terms.md was edited" in result.stderr
    assert "SUMFW_BLOCK" in result.stderr
    assert told(story.update()) == ([], [REFUND])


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
    story.from_now(page(STORES.replace("servers", "servrs"), REFUND, SHARE, FLOOD))
    pages = [story.update(page(STORES, SHARE, SELL, FLOOD)), story.more(), story.more()]
    assert sorted(map(told, pages[:2])) == [([], [REFUND]), ([SELL], [])]
    assert [(pick.text, pick.mark) for pick in pages[2].sentences] == [(STORES, "a minor edit")]
    assert {sum(each.tally.values()) for each in pages} == {4}
    assert story.more().reason.startswith("nothing more")


def test_more_reaches_a_held_back_edit_that_a_later_version_dropped(page):
    story = sumfw.Story(query="football")
    story.from_now(page(STORES, REFUND, SHARE))
    story.update(page(STORES, REFUND, SHARE, SELL)), story.update(page(STORES, REFUND, SHARE))
    assert [told(story.more()) for _ in range(2)] == [([], [SELL]), ([SELL], [])]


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


ENTRIES = FLOOD, STORES, REFUND, SHARE, SELL


@pytest.mark.parametrize(
    ("form", "order"),
    [
        ("- {text} ({n} March 2025)", 1),
        ("1. {text} ({n} March 2025)", 1),
        ("{text}\n\nMarch {n}, 2025", 1),
        ("2025-03-0{n}: {text}", -1),
    ],
)
def test_an_entry_that_falls_off_an_index_page_is_no_removal(story, page, form, order):
    entries = [form.format(text=text, n=9 - n) for n, text in enumerate(ENTRIES)]
    story.update(page("# Latest", *entries[1:][::order], "Updated on Monday."))
    summary = story.update(page("# Latest", *entries[:-1][::order], "Updated on Tuesday."))
    assert (FLOOD in summary.text, summary.removed) == (True, ())
    gone = [pick for each in (story.more(), story.more()) for pick in each.removed or ()]
    assert SELL in gone[0].text
    assert {pick.mark for pick in gone} == {"fell off the end of the page"}


@pytest.mark.parametrize("form", ["- {}", "{} See video", "- From 1 March 2025, {}"])
def test_a_list_that_is_not_of_dated_posts_drops_nothing_unseen(story, page, form):
    entries = [form.format(text[0].lower() + text[1:]) for text in ENTRIES]
    story.update(page("# Cover", *entries[1:]))
    assert SELL[1:] in " ".join(told(story.update(page("# Cover", *entries[:-1])))[1])


@pytest.mark.parametrize("form", ["{}", "- {}"])
def test_a_clause_that_goes_while_another_comes_is_a_removal(story, page, form):
    clauses = [form.format(text) for text in ENTRIES]
    new, last = form.format("Prices may rise each year."), form.format("Norwegian law applies.")
    story.update(page("# Terms", *clauses, last))
    assert told(story.update(page("# Terms", *clauses[1:], last, new)))[1] == [FLOOD]
    assert told(story.update(page("# Terms", clauses[0], *clauses[1:4], last, new)))[1] == [SELL]


def test_the_removal_of_all_that_was_on_the_topic_is_shown(page):
    story = sumfw.Story(query="refund")
    story.update(page(STORES, REFUND, SHARE))
    assert told(story.update(page(STORES, SHARE))) == ([], [REFUND])


def test_a_removal_that_is_held_back_is_not_called_nothing_new(page):
    story = sumfw.Story(query="football")
    story.update(page(STORES, REFUND, SHARE))
    assert story.update(page(STORES, SHARE)).reason == "no edit is clearly news"
    assert told(story.more()) == ([], [REFUND])


def test_an_edit_that_makes_a_page_like_another_is_shown(story, page):
    story.update([page(STORES, REFUND, SHARE), page(STORES, SHARE, name="draft.md")])
    assert told(story.update(page(STORES, SHARE))) == ([], [REFUND])


def test_an_outage_hides_no_edit(story, page):
    story.update(page(*ENTRIES))
    story.update(page("The service is temporarily unavailable."))
    assert told(story.update(page(FLOOD, STORES, SHARE, SELL))) == ([], [REFUND])


@pytest.mark.parametrize("same_day", [True, False])
def test_an_entry_of_two_feeds_is_edited_once(story, page, same_day):
    def feed(name, *texts):
        item = f"<item><guid>7</guid><description>{' '.join(texts)}</description></item>"
        return page(f'<rss version="2.0"><channel>{item}</channel></rss>', name=f"{name}.rss")

    story.update([feed(name, STORES, REFUND, SHARE) for name in "ab"])
    edited = [feed(name, STORES, SHARE) for name in ("ab" if same_day else "a")]
    assert told(story.update(edited)) == ([], [REFUND])
    assert told(story.update(feed("b", STORES, SHARE))) == ([], [])


def test_a_guid_that_was_shared_brings_no_edit(story, page):
    def feed(*texts):
        items = "".join(f"<item><guid>x</guid><description>{t}</description></item>" for t in texts)
        return page(f'<rss version="2.0"><channel>{items}</channel></rss>', name="feed.rss")

    later = FLOOD.replace("12", "40")
    story.update(feed(FLOOD))
    story.update(feed(later, FLOOD))
    assert told(story.update(feed(later))) == ([], [])


def test_an_id_of_the_callers_is_an_identity(story):
    story.update(sumfw.Document(f"{STORES} {REFUND} {SHARE}", "issue#12"))
    assert told(story.update(sumfw.Document(f"{STORES} {SHARE}", "issue#12"))) == ([], [REFUND])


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


class Lines:
    """A differ that holds back a line about visitors, under a mark of its own."""

    def diff(self, versions):
        (old,), (new,) = versions.old, versions.new
        changes = []
        for line in re.finditer(".+", new.text):
            if line[0] not in old.text:
                mark = "a counter" if "visitors" in line[0] else None
                changes.append(sumfw.Change(sumfw.Pick(line[0], new, *line.span(), 1, mark=mark)))
        return sumfw.Comparison(changes)


def test_another_differ_is_used_and_what_it_marks_is_counted_once_and_reached(page):
    story = sumfw.Story(differ=Lines())
    story.update(page(STORES, REFUND, "We had 10 visitors."))
    update = story.update(page(STORES, SELL, "We had 12 visitors."))
    assert (told(update), update.tally["a counter"]) == (([SELL], []), 1)
    assert "held back: 1 edit" in make_closing_line(update, recorded=True)
    assert [(p.text, p.mark) for p in story.more().sentences] == [
        ("We had 12 visitors.", "a counter")
    ]
    assert told(sumfw.diff(REFUND, SELL, differ=Lines())) == ([SELL], [])


@pytest.mark.parametrize(("heading", "suffix"), [("# Terms", "md"), ("Terms", "txt")])
def test_an_edit_stands_under_its_heading_whatever_the_differ(page, heading, suffix):
    old = page(REFUND, heading, STORES, name=f"old.{suffix}")
    new = page(REFUND, heading, STORES, SELL, name=f"new.{suffix}")
    assert [pick.under for pick in sumfw.diff(old, new, differ=Lines()).sentences] == ["Terms"]


def test_a_first_look_at_a_changelog_has_whole_entries_whatever_the_differ(page):
    log = page("## 1.1", "- Knots hold. See #2", "## 1.0", "- It floats.", name="CHANGES.md")
    assert sumfw.Story(differ=Lines()).update(log).text == "Knots hold. See #2"


def test_a_clock_and_a_footer_are_held_back_whatever_the_differ(page):
    story, form = sumfw.Story(differ=Lines()), "<p>{}</p><footer>{}</footer>"
    story.update(page(form.format(STORES, "Quay 4"), name="a.html"))
    page(form.format(SELL, "Quay 7") + "<p>2 hours ago</p>", name="a.html")
    update = story.update()
    assert (told(update), update.counts.held_edits) == (([SELL], []), 2)


@pytest.mark.parametrize(
    ("result", "fault"), [(list, "not a Comparison"), (sumfw.Comparison, "Changes, not a Pick")]
)
def test_a_broken_differ_is_blamed_and_nothing_is_recorded(story, page, result, fault):
    class Broken:
        def diff(self, versions):
            return result([sumfw.Pick("Terms", versions.new[0], 0, 5, 1)])

    story.update(page(STORES, REFUND, SHARE))
    with pytest.raises(sumfw.PluginError, match=f"differ .*Broken.*{fault}"):
        sumfw.Story("s", differ=Broken()).update(page(STORES, SHARE))
    assert told(story.update()) == ([], [REFUND])


def test_any_filter_can_put_the_edits_of_a_page_off_topic(page):
    class Strict:
        def screen(self, context):
            why = sumfw.Exclusion("about another thing", kind="off_topic")
            return sumfw.Screening(dict.fromkeys(context.new, why))

    for filters, held in ([Strict()], 1), ([], 0):
        story = sumfw.Story(query="harbour", filters=filters)
        story.update(page(STORES, REFUND))
        assert story.update(page(STORES, REFUND, SELL)).counts.held_edits == held
