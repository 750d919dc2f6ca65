"""The reader's rules, the total, the catch-up, failed sources and delivery of a story."""

import datetime
import json
import sqlite3
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from helpers.mail import Inbox
from helpers.site import entry, rss
from sumfw_plugins.stories.storage.database import locate_file
from support import cli

DAM = [
    "Water is seeping through the Harrow dam, and engineers have begun to drain its reservoir.",
    "Helicopters dropped gravel on the Harrow dam during the night.",
    "Three villages below the reservoir were evacuated by the army.",
]
CUP = [
    "Rovers won the football cup final by three goals on Saturday.",
    "Thousands of Rovers supporters filled the market square until dawn.",
]
TAX = ["Parliament voted to double the tax on sugary drinks.", "Brewers called the tax unfair."]
COMET = ["Astronomers found a bright comet beyond Neptune.", "The comet will pass Earth in 2031."]


def article(lines, host="a", title=None, **more):
    title = title or " ".join(lines[0].split()[:3])
    url = f"https://www.{host}.example/{title.replace(' ', '-')}"
    return sumfw.Document(" ".join(lines), url, title, url=url, **more)


MORNING = [
    article(COMET, "sky.daily-star", "Comet found", author="Ann Berg"),
    article(TAX, "post", "Sugar tax doubles", section="Politics"),
    article(DAM, "post", "Dam leaks"),
    article(DAM[:2], "b", "Dam leaks"),
    article(CUP, "a", "Rovers win"),
    article(CUP, "b", "Rovers win"),
    article(CUP, "c", "Rovers win"),
]
ALL = ["Rovers win", "Dam leaks", "Comet found", "Sugar tax doubles"]


def titles(digest):
    return [story.title for story in digest.summaries]


def paged(story):
    """The text of all further pages."""
    pages = iter(lambda: story.more().text, "")
    return " ".join(pages)


def feed(site, path, *articles):
    return site.add(path, rss(*(entry(a.text, a.url, a.title) for a in articles)))


@pytest.mark.parametrize(
    ("mute", "gone"),
    [
        ("FOOTBALL", "Rovers win"),
        ("cup finals", "Rovers win"),
        ("comets", "Comet found"),
        ("ann berg", "Comet found"),
        ("daily-star.example", "Comet found"),
        ("https://sky.daily-star.example/", "Comet found"),
        ("Daily Star", "Comet found"),
    ],
)
def test_a_muted_story_is_only_counted(mute, gone):
    digest = sumfw.digest(MORNING, mute=mute)
    assert titles(digest) == [title for title in ALL if title != gone]
    assert digest.passed_over == {"muted": 1}


@pytest.mark.parametrize("mute", ["foot", "final cup", "star.example", "sky", "C++"])
def test_a_part_of_a_word_or_of_an_address_mutes_nothing(mute):
    assert sumfw.digest(MORNING, mute=mute) == sumfw.digest(MORNING)


def test_a_muted_outlet_leaves_the_story_to_the_others():
    rovers = sumfw.digest(MORNING, mute=["a.example", "c.example"]).summaries[-1]
    assert (rovers.outlets, len(rovers.documents)) == (("b.example",), 1)
    assert [each.url for each in rovers.sources] == [MORNING[5].url]


def test_what_only_a_muted_outlet_told_is_still_news():
    story = sumfw.Story(mute="a.example")
    assert story.digest(article(TAX, "a")).passed_over == {"muted": 1}
    (told,) = story.digest(article(TAX, "b", "Sugar tax doubles")).summaries
    assert (TAX[0] in told.text, told.continuing) == (True, False)


def test_a_muted_sentence_is_counted_and_comes_back_once_the_rule_is_gone():
    update = sumfw.Story("s", mute="helicopter").update(" ".join(DAM))
    assert (update.text.splitlines(), update.tally["muted"]) == ([DAM[0], DAM[2]], 1)
    story = sumfw.Story("s")
    assert (paged(story), story.search("gravel").text) == ("", DAM[1])
    story.unset("Helicopter")
    assert story.more().text == DAM[1]


LAYOUTS = ["{}\n\n{}", "## {}\n\n{}", "{}:\n\n- {}", "{}\n---\n{}", "{}\n{}"]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.sampled_from(LAYOUTS), st.booleans()), min_size=3, max_size=3))
def test_what_a_muted_heading_hides_does_not_count_as_told(sections):
    parts = [
        layout.format("Zebras" if is_muted else "Floods", sentence)
        for (layout, is_muted), sentence in zip(sections, DAM, strict=True)
    ]
    story = sumfw.Story(mute="zebra")
    first = story.update("\n\n".join([CUP[0], *parts])).text
    story.unset("zebra")
    shown = f"{first} {paged(story)}"
    assert [shown.count(sentence) for sentence in DAM] == [1, 1, 1]


def test_an_explanation_quotes_nothing_muted():
    assert sumfw.Story(mute="dam", explain=True).update(" ".join(DAM)).omitted == ()


def test_a_muted_edit_is_not_shown():
    story = sumfw.Story(mute="gravel")
    story.update(sumfw.Document(f"{DAM[0]}\n\n{TAX[0]}", "page"))
    edited = story.update(sumfw.Document("\n\n".join([DAM[0], TAX[0], *DAM[1:]]), "page"))
    assert (edited.text, edited.tally["muted"], paged(story)) == (DAM[2], 1, "")


def test_preferred_stories_come_first():
    assert titles(sumfw.digest(MORNING, prefer=["army", "Ann Berg"]))[:2] == [ALL[2], ALL[1]]


@pytest.mark.parametrize(
    ("prefer", "limit", "shown"),
    [
        ("army", {"sentences": 1}, [DAM[2]]),
        ("army", {"words": 26}, [DAM[2], DAM[0]]),
        ("parliament", {"sentences": 4}, [TAX[0], *DAM]),
    ],
)
def test_preferred_sentences_get_the_words_first(prefer, limit, shown):
    update = sumfw.Story(prefer=prefer, **limit).update([" ".join(DAM), TAX[0]])
    assert (update.text.splitlines(), update.tally["shown"]) == (shown, len(shown))
    assert sum(update.tally.values()) == 4


def test_a_preferred_sentence_brings_the_one_that_it_leans_on():
    named = "Selma Achterberg, the interior minister, visited the valley on Thursday."
    leaning = "She promised that the army would stay until June."
    update = sumfw.Story(prefer="army", words=30).update([TAX[0], f"{named} {leaning}", DAM[0]])
    assert update.text.splitlines()[:2] == [named, leaning]


def test_stories_off_the_topic_are_only_counted_and_more_reaches_them():
    story = sumfw.Story("s", query="comet")
    digest = story.digest(MORNING)
    assert (titles(digest), digest.passed_over) == (["Comet found"], {"off_topic": 3})
    assert (titles(story.log()), story.log().passed_over) == (["Comet found"], {"off_topic": 3})
    assert TAX[0] in paged(story)
    assert titles(sumfw.digest(MORNING, query="comet", filters="none"))[0] == "Comet found"


@settings(max_examples=12)
@given(st.integers(1, 120))
def test_a_total_is_kept_and_loses_no_story_and_no_sentence(total):
    story = sumfw.Story(total=total)
    digest = story.digest(MORNING)
    assert titles(digest) == ALL
    assert sum(each.words for each in digest.summaries) + min(9, total // 2) <= total
    told = [each.has_news for each in digest.summaries]
    assert told == sorted(told, reverse=True)
    assert all(each.has_news or each.tally["more"] for each in digest.summaries)
    text = f"{digest.text} {paged(story)}"
    assert [text.count(line) for line in (*DAM, *CUP, *TAX, *COMET)] == [1] * 9


def test_more_starts_with_the_stories_that_were_only_a_headline():
    story = sumfw.Story(total=24, sentences=1)
    assert [each.has_news for each in story.digest(MORNING).summaries] == [True, *[False] * 3]
    assert titles(story.more()) == ["Dam leaks"]


def test_the_headline_is_of_the_newest_development():
    late = article([DAM[0], DAM[2]], "c", "Army clears villages", date="2025-03-04T09:00Z")
    early = [article(DAM[:2], h, f"Harrow dam leaks {h}", date="2025-03-04T06:00Z") for h in "ab"]
    bare = article(DAM, "d", "d.example", date="2025-03-04T10:00Z")
    (story,) = sumfw.digest([bare, late, *early]).summaries
    assert (story.title, story.documents) == (late.title, (*early, late, bare))


def test_the_text_bears_out_the_headline():
    early = [article(DAM[:2], h, f"Harrow dam leaks {h}", date="2025-03-03") for h in "ab"]
    late = article(["The Harrow dam is now safe, engineers said."], "c", date="2025-03-04")
    (story,) = sumfw.digest([*early, late], sentences=1).summaries
    assert (story.title, story.text) == (late.title, late.text)


def test_the_headline_follows_the_choice_of_a_selector_that_reads():
    class Reader:
        reads_query = True

        def select(self, context, *_):
            return sumfw.Selection(context.eligible[:1])

    early = article(DAM[:2], "a", "Harrow dam leaks", date="2025-03-03")
    late = article(["The Harrow dam is now safe, engineers said."], "c", date="2025-03-04")
    (story,) = sumfw.digest([early, late], selector=Reader(), sentences=1).summaries
    assert (story.title, story.text) == (early.title, DAM[0])


def test_a_preferred_detail_follows_the_opening_of_its_story():
    (story,) = sumfw.digest(article(DAM), prefer="army", words=26).summaries
    assert story.text.splitlines() == [DAM[0], DAM[2]]


def test_rules_are_remembered_listed_and_taken_back(site):
    url = feed(site, "/a", *MORNING)
    cli("follow", "s", url, "--digest", "--mute", "football", "--total", 60)
    cli("follow", "s", "--mute", "tax", "--prefer", "comet")
    cli("follow", "s", "--prefer", "Tax")
    assert cli("follow", "s", "--unset", "comet").exit_code == 0
    listed = cli("follow", "--list").stdout.splitlines()
    assert listed[2:] == ["  mute: football", "  prefer: Tax", "  digest = true", "  total = 60"]
    assert "'football'" in cli("follow", "s", "--unset", "fotball").stderr


@pytest.mark.parametrize(
    "flags",
    [
        ["--mute", " "],
        ["--mute", "dam", "--prefer", "Dam"],
        ["--total", "50"],
        ["--since", "today"],
        ["--log", "--since", "soon"],
        ["--from-now", "--peek"],
        ["--notify", "nowhere"],
        ["--search", ""],
        ["--log", "--digest"],
        ["--log", "--characters", "500"],
        ["--more", "--select", "p"],
        ["--select", "p"],
    ],
)
def test_a_mistake_is_refused(flags, site):
    cli("follow", "s", feed(site, "/a", MORNING[0]))
    assert cli("follow", "s", *flags).exit_code == 2


@pytest.mark.parametrize(
    "flags",
    [
        "--search comet --words 5 --language en --config default --full-text",
        "--log --no-digest",
    ],
)
def test_looking_back_takes_the_options_that_a_script_may_give_to_every_run(flags):
    sumfw.Story("s").update("A comet passed Neptune in the small hours.")
    assert "Neptune" in cli("follow", "s", *flags.split()).stdout


def test_from_now_skips_the_backlog_which_still_counts_as_read(site):
    first = cli("follow", "s", feed(site, "/a", article(DAM[:1])), "--digest", "--from-now")
    assert (first.stdout, "1 new document, recorded as read" in first.stderr) == ("", True)
    feed(site, "/a", article(DAM[:1]), article(DAM[:2], "b"))
    (story,) = json.loads(cli("follow", "s", "--format", "json").stdout)["summaries"]
    assert (story["text"], story["continuing"]) == (DAM[1], True)


def test_a_catch_up_tells_each_story_once_without_what_was_overtaken():
    story = sumfw.Story("s")
    story.digest(article(COMET))
    with closing(sqlite3.connect(locate_file("s"))) as db, db:
        db.execute("UPDATE updates SET time = '2025-03-01T07:00:00+00:00'")
    toll = "The flood at the Harrow dam has killed {} people in the valley."
    story.digest([article([toll.format(12), DAM[0]], date="2025-03-02"), MORNING[1]])
    story.digest(article([toll.format(18), DAM[0]], "b", "Toll rises", date="2025-03-03"))
    dam, tax = story.log(since="yesterday").summaries
    assert (dam.title, dam.text.splitlines()) == ("Toll rises", [DAM[0], toll.format(18)])
    assert (len(dam.documents), dam.continuing, tax.section) == (2, False, "Politics")
    assert len(story.log(since=datetime.date(2025, 3, 1)).summaries) == 3
    assert story.log(since="2999-01-01").summaries == ()


@pytest.mark.parametrize(
    ("name", "flags", "kept"),
    [("p.html", [], True), ("p.md", ["--exit-code"], True), ("p.json", [], True)],
)
def test_a_quiet_run_replaces_no_page(site, tmp_path, name, flags, kept):
    for _ in range(2):
        cli("follow", "s", feed(site, "/a", MORNING[0]), "--digest", "--output", name, *flags)
    assert ("Neptune" in (tmp_path / name).read_text("utf-8")) == kept


def test_a_failed_source_is_on_every_result_until_it_works(site):
    urls = [feed(site, "/a", MORNING[0]), feed(site, "/b?token=a1b2c3d4e5", MORNING[1])]
    story = sumfw.Story("s")
    assert story.digest(sources=urls).failures == ()
    del site.answers["/b?token=a1b2c3d4e5"]
    for result in story.digest(), story.peek(), story.log(), story.log("today"):
        (failure,) = result.failures
        assert ("/b?" in failure.source, "404" in failure.cause) == (True, True)
        assert (failure.since, "a1b2" in repr(failure)) == (datetime.date.today(), False)
    once = json.loads(cli("digest", *urls, "--format", "json").stdout)
    assert (len(once["summaries"]), len(once["failures"])) == (1, 1)
    assert cli("digest", urls[1]).exit_code == 2
    feed(site, "/b?token=a1b2c3d4e5", MORNING[1])
    assert story.digest().failures == ()


def test_a_site_leads_to_its_feed_only_in_a_digest(site):
    link = f'<link rel="alternate" type="application/rss+xml" href="{feed(site, "/a", *MORNING)}">'
    page = f"<html><head>{link}</head><body><p>Welcome to the valley's own paper.</p></body></html>"
    home = site.add("/", page.encode(), Content_Type="text/html")
    assert COMET[0] in cli("digest", home).stdout
    assert titles(sumfw.Story().digest(sources=home)) == ALL
    assert "Welcome" in sumfw.Story().update(sources=home).text


def test_an_update_is_recorded_only_once_it_is_delivered(site):
    with Inbox() as inbox:
        url = f"{inbox.url}&name=sesame1234"
        cli("follow", "s", feed(site, "/a", MORNING[0]), "--digest", "--notify", url)
        assert (cli("follow", "s").exit_code, len(inbox.mails)) == (0, 1)
        feed(site, "/a", MORNING[1])
        cli("follow", "s", "--peek")
        inbox.answer = "451 Try later"
        refused = cli("follow", "s")
        assert (refused.exit_code, len(inbox.mails)) == (1, 1)
        inbox.answer = "250 OK"
        cli("follow", "s")
        assert [TAX[0] in mail.get_body().get_content() for mail in inbox.mails] == [False, True]
        listed = cli("follow", "--list").stdout + cli("follow", "--list", "--format", "json").stdout
        assert ("notify: mailto://" in listed, "sesame" in listed + refused.stderr) == (True, False)
        feed(site, "/a", MORNING[2])
        assert (DAM[0] in cli("follow", "s", "--notify", "").stdout, len(inbox.mails)) == (True, 2)
