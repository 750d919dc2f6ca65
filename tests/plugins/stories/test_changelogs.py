"""`follow` on changelogs."""

import pytest

import sumfw

OLD = ["Print tide tables on narrow paper. See #12", "Read charts from floppy disks. See #9"]
NEW = [
    f"The {tool} works without a network, and keeps its data for a week. It is the default. #4{n}"
    for n, tool in enumerate(["compass", "logbook", "barometer", "radio", "chart", "sonar"])
]


def log(form, *sections):
    blocks = [f"{form.format(v)}\n\n" + "\n".join(f"- {e}" for e in es) for v, es in sections]
    return "\n\n".join(blocks) + "\n"


@pytest.fixture(params=[("md", "## [{}] - 2025-03-04"), ("rst", "Version {}\n-------------")])
def changelog(request, tmp_path):
    suffix, form = request.param

    def write(*sections):
        (path := tmp_path / f"CHANGES.{suffix}").write_text(log(form, *sections))
        return path

    return write


def entries(story, first):
    pages = [first]
    while (page := story.more()).has_news:
        pages.append(page)
    return [[pick for pick in page.sentences if "#" in pick.text] for page in pages]


def test_entries_are_shown_whole_and_under_their_version(changelog):
    story, before = sumfw.Story(words=50), [("1.1.0", OLD[:1]), ("1.0.0", OLD[1:])]
    story.from_now(changelog(*before))
    pages = entries(story, story.update(changelog(("1.2.0", NEW), *before)))
    assert 0 < len(pages[0]) < len(NEW)
    assert sorted(pick.text for page in pages for pick in page) == sorted(NEW)
    assert all("1.2.0" in pick.under for page in pages for pick in page)


def test_a_ticket_that_is_added_to_an_entry_comes_with_the_entry(changelog):
    story, entry = sumfw.Story(), "Print tide tables on narrow paper."
    story.update(changelog(("1.1.0", [entry]), ("1.0.0", OLD[1:])))
    (pick,) = story.update(changelog(("1.1.0", OLD[:1]), ("1.0.0", OLD[1:]))).sentences
    assert (pick.text, pick.was) == (OLD[0], entry)


def test_an_entry_of_several_paragraphs_is_one(changelog):
    story, entry = sumfw.Story(sentences=1), "The sonar is gone.\n\n  Use the radio instead. #7"
    story.update(changelog(*(before := [("1.1.0", OLD[:1]), ("1.0.0", OLD[1:])])))
    update = story.update(changelog(("1.2.0", [entry]), *before))
    assert (update.text, update.more_edits) == (" ".join(entry.split()), 0)


def test_a_first_look_shows_the_newest_release_and_more_goes_back(changelog):
    story = sumfw.Story()
    first = story.update(changelog(("1.2.0", NEW[:2]), ("1.1.0", OLD[:1]), ("1.0.0", OLD[1:])))
    assert [[pick.text for pick in page] for page in entries(story, first)] == [NEW[:2], OLD]
    assert (first.counts.documents, first.counts.edited) == (1, 0)


def test_a_query_reaches_an_earlier_release_at_once(changelog):
    story = sumfw.Story(query="floppy", sentences=1)
    assert story.update(changelog(("1.2.0", NEW), ("1.0.0", OLD))).text == OLD[1]


@pytest.mark.parametrize(
    ("form", "numbers", "newest"),
    [
        ("## {}", ["2.0", "1.9"], "2.0"),
        ("## tool v{} (4 March)", ["1.10.0", "1.9.0"], "1.10.0"),
        ("## Release {}", ["1.0", "1.1"], "1.1"),
        ("## {}", ["1.1", "1.2"], None),
        ("## {} Fees", ["2.1", "1.1"], None),
        ("## Section {}", ["2.1", "1.1"], None),
        ("Day {}", ["9", "8"], None),
        ("Copyright {} Ann Berg", ["2024", "2023"], None),
    ],
)
def test_releases_are_told_from_numbered_sections(form, numbers, newest):
    text = log(form, *((number, OLD) for number in numbers))
    spans = sumfw.find_releases(sumfw.Document(text))
    assert newest in text[spans[0].start :].partition("\n")[0] if newest else not spans


STYLES = [
    "* Noteworthy changes in release 2.{n} (202{n}-04-07) [stable]",
    "tide (2.{n}-1) unstable; urgency=medium",
    "202{n}-04-07  Ann Berg  <ann@example.org>",
    "Overview of changes in Tide 2.{n}.0\n===========",
    "What's New in Tide 2.{n} final?",
    "CHANGES WITH 25{n}:",
    "2.{n}.0 / 202{n}-04-07",
    "2.0{n}  Thu July 31 202{n}",
    "202{n}.04.07, Version 2.{n}.0 (Stable)",
    "Release 202{n}b - 202{n}-03-22",
    "=== v2.{n} ===",
]


@pytest.mark.parametrize("entry", ["  * {}", "- {}", "\t{}"])
@pytest.mark.parametrize("style", STYLES)
def test_a_first_look_shows_the_newest_release_whatever_the_style(style, entry):
    news = ["Charts are drawn in local time.", "Require Python 3.9"]
    bodies = [news, ["Floppy disks are read.", "Require Python 3.8"], ["Paper may be narrow."]]
    parts = [
        part
        for n, body in zip([3, 2, 1], bodies, strict=True)
        for part in (style.format(n=n), *map(entry.format, body))
    ]
    first = sumfw.Story().update("\n\n".join(["Tide, a tool for sailors.", *parts]))
    assert [pick.text for pick in first.sentences] == news
    assert all("3" in pick.under for pick in first.sentences)


@pytest.mark.parametrize("count", [1, 2])
def test_the_newest_releases_may_have_another_style_than_the_older(count):
    recent = log(STYLES[0].replace("{n}", "{0}"), *[(4, NEW[:1]), (3, NEW[1:2])][:count])
    older = log("Major changes in Tide 1.{}", (2, OLD[:1]), (1, OLD[1:]))
    assert sumfw.Story().update(f"{recent}\n{older}").text == NEW[0]


@pytest.mark.parametrize("form", ["License: GPL-{}", "Rated {} by our readers", "Version {}, 2004"])
def test_a_number_that_recurs_in_another_kind_of_text_is_no_release(form):
    assert not sumfw.find_releases(sumfw.Document(log(form, ("3.0", OLD), ("3.0", OLD))))


def test_a_table_of_contents_is_no_release():
    contents = "Version 1.2\nVersion 1.1\n\n"
    text = contents + log("Changes in {}:", ("1.2", NEW[:1]), ("1.1", OLD))
    assert sumfw.Story().update(text).text == NEW[0]


@pytest.mark.parametrize("name", ["Upcoming", "In development", "[Unreleased] - TBD"])
def test_a_first_look_shows_what_is_not_yet_released(tmp_path, name):
    path = tmp_path / "CHANGES.md"
    path.write_text(log("## {}", (name, NEW[:1]), ("1.1.0", OLD[:1]), ("1.0.0", OLD[1:])))
    assert [pick.text for pick in sumfw.Story().update(path).sentences] == [NEW[0], OLD[0]]


@pytest.mark.parametrize(
    "names",
    [
        ["Version 3.4", "  Version 3.3", "  Version 3.2"],
        ["Ann Lee (29 Aug 2021)", "Bo Berg (30 May 2021)", "Ann Lee (2 May 2021)"],
    ],
)
def test_uneven_or_signed_headings_are_releases(names):
    text = log("{}", *((name, OLD) for name in names))
    spans = sumfw.find_releases(sumfw.Document(text, "CHANGES"))
    assert [span.start for span in spans] == [text.index(name.strip()) for name in names]
