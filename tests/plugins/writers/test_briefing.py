"""A digest in every format: its sections, its headlines, and what it lacks."""

import datetime
import io
import re

import attrs
import feedparser
import lxml.html
import pytest

import sumfw
from sumfw import Mark
from sumfw.toolkit.results import StorySummary, shows_anything

DAY = datetime.date(2025, 3, 4)
DEAD = sumfw.Failure("/home/ann/quay.rss", "/home/ann/quay.rss: <b>gone</b>", DAY)
FOR_PEOPLE = [
    {"name": "text", "sources": True},
    "markdown",
    "html",
    {"name": "html", "mail": True},
]


def story(name, section=None, *, told=True, **fields):
    text, url = f"The {name} is open.", f"https://port.example/{name}"
    article = sumfw.Document(text, name, f"News of the {name}", DAY, url, author="Ann Lee")
    return StorySummary(
        (sumfw.Pick(text, article, 0, len(text), 1.0),) if told else (),
        name,
        reason=None if told else "no sentence fits",
        tally={Mark.MORE: 2},
        title=article.title,
        documents=(article,),
        headlines=() if told else (article,),
        outlets=("port.example",),
        section=section,
        **fields,
    )


STORIES = story("dam", "Water"), story("road"), story("weir", "Water", told=False)
DIGEST = sumfw.Timeline(
    "morning", (*STORIES, story("lock", "Water")), DAY, {Mark.OFF_TOPIC: 3, "muted": 1}, (DEAD,)
)


def written(format, result=DIGEST):
    sumfw.create("writer", format).write(result, out := io.StringIO())
    return out.getvalue()


@pytest.mark.parametrize("format", [*FOR_PEOPLE, "text", "atom", "cited"], ids=str)
@pytest.mark.parametrize(
    "result",
    [DIGEST, attrs.evolve(DIGEST, summaries=()), sumfw.Summary((), failures=(DEAD,))],
    ids=["digest", "empty digest", "update"],
)
def test_every_format_says_what_is_missing(format, result):
    page = written(format, result)
    assert "Could not read quay.rss (since 2025-03-04): " in page
    assert "/home/ann" not in page
    assert "<b>gone" not in page or "<html" not in page
    is_counted = "Stories passed over: 1 muted, 3 off topic" in page
    assert is_counted == isinstance(result, sumfw.Timeline)


@pytest.mark.parametrize("format", FOR_PEOPLE, ids=str)
def test_stories_stand_in_their_sections_and_one_with_no_room_is_a_headline(format):
    page = written(format).rpartition("</nav>")[2]
    marks = ["Water", "dam is", "Ann Lee", "lock is", "More headlines", "/weir", "Other", "road is"]
    assert re.search(".*".join(marks), page, re.S)
    assert (page.count("News of the weir"), "no sentence fits" in page) == (1, False)


def test_the_page_has_a_date_and_contents_and_no_host_for_a_title():
    page = lxml.html.fromstring(written("html"))
    assert "Tuesday 4 March 2025" in page.find(".//header").text_content()
    links = page.xpath("//nav//a")
    assert [link.text[12:] for link in links] == ["dam", "lock", "road"]
    assert all(page.get_element_by_id(a.get("href")[1:])[0].text == a.text for a in links)
    assert "port.example" not in page.xpath("//a/text()")


def test_other_articles_are_in_order_of_time():
    days = [None, "2025-03-03T09:00+00:00", "2025-03-03T10:00+05:00"]
    others = tuple(sumfw.Document("", title=f"Report {n}", date=day) for n, day in enumerate(days))
    page = written("text", sumfw.Timeline("m", (attrs.evolve(story("dam"), headlines=others),)))
    assert re.findall(r"Report (\d)", page) == ["2", "1", "0"]


def test_a_feed_has_an_entry_for_a_headline_and_one_for_a_lasting_failure():
    failure, dam, _, weir, _ = feedparser.parse(written("atom")).entries
    assert (dam.tags[0].term, weir.link) == ("Water", "https://port.example/weir")
    later = sumfw.Timeline("morning", (), failures=(attrs.evolve(DEAD, cause="HTTP 503"),))
    assert feedparser.parse(written("atom", later)).entries[0].id == failure.id


def test_a_story_that_is_only_a_headline_shows_something_even_with_no_titled_article():
    assert shows_anything(attrs.evolve(story("weir", told=False), headlines=()))


def test_cited_numbers_each_source_once():
    dam = STORIES[0].sentences[0]
    changed = attrs.evolve(dam, text="The toll is 40.", was="The toll is 12.")
    note = sumfw.Pick("I object.", sumfw.Document("I object.", "/home/ann/a.txt"), 0, 9, 1.0)
    assert written("cited", sumfw.Summary((dam, note, changed))).splitlines() == [
        "The dam is open. [1]",
        "I object. [2]",
        "The toll is 40. (changed: 12 -> 40) [1]",
        "",
        "Sources:",
        "[1] News of the dam, Ann Lee, 2025-03-04, https://port.example/dam",
        "[2] a.txt",
    ]


def test_cited_tells_a_removal_from_news():
    lines = written("cited", sumfw.diff("Fees are low. Dogs may swim.", "Fees are low."))
    assert lines.startswith("Removed: Dogs may swim. [1]\n")


def test_an_urgent_entry_of_a_changelog_comes_before_its_neighbours(tmp_path):
    old = "# Changelog\n\n## 1.0.0\n\n- First release of the tool.\n"
    entries = "- Add a dark theme.\n- Fix a security hole in the login (CVE-2025-1234).\n"
    (tmp_path / "a.md").write_text(old)
    (tmp_path / "b.md").write_text(old.replace("## 1", f"## 1.1.0\n\n{entries}\n## 1"))
    page = written("text", sumfw.diff(tmp_path / "a.md", tmp_path / "b.md"))
    assert page.index("security hole") < page.index("dark theme")
