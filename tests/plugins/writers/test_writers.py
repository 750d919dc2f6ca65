import datetime
import io
import json
import re
from html.parser import HTMLParser

import feedparser
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import sumfw
from sumfw.toolkit.edits import pieces
from sumfw_plugins.writers.changes import describe_difference as difference

FORMATS = ["text", "json", "markdown", "html"]
SYNTAX = [
    "[/bold]", "[red]x", "<script>alert(1)</script>", "=1+1", "\x1b[2J", "\x9b31m", "\u202e",
    "[a](javascript:alert(1))", "![a](b)", "**b**", "_i_", "`c`", "# h", "1. ", "- ", "> ", "---",
    "&amp;", "\\", "|", "~~s~~", "<https://example.org>", "{{ 7 * 7 }}", ":smile:", '"', " ", "a",
]  # fmt: skip
hostile = st.lists(st.sampled_from(SYNTAX), min_size=1, max_size=5).map("".join).filter(str.strip)


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Page(HTMLParser):
    """The tags of a page, and the text inside each kind."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.open, self.inside = [], [], [], {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        if tag not in ("meta", "link"):
            self.open.append(tag)
            self.inside.setdefault(tag, []).append("")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        for tag in set(self.open):
            self.inside[tag][-1] += data


def written(result, format, out=None, **options):
    out = out or io.StringIO()
    sumfw.create("writer", {"name": format, **options}).write(result, out)
    return out.getvalue()


def summary_of(text, title="Flood", url="https://example.org/a?b=1&c=2", **more):
    date = datetime.date(2025, 3, 4)
    document = sumfw.Document(f"It rained. {text} Crews came.", "a.txt", title, date, url)
    return sumfw.Summary((sumfw.Pick(text, document, 11, 11 + len(text), 1.0, **more),))


def spelled(text):
    text = text.replace("\x1b", "\\x1b").replace("\x9b", "\\x9b").replace("\u202e", "\\u202e")
    return " ".join(text.split())


@pytest.fixture(autouse=True)
def plain_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("TERM", "xterm")


def on_screen(result):
    return re.sub(r"\x1b\[[\d;]*m", "", written(result, "text", Terminal()))


CHANGED = summary_of("The toll rose to 40.", was="The toll rose to 12.")


def test_a_pipe_gets_only_the_sentences():
    assert written(CHANGED, "text") == "The toll rose to 40.\n"
    assert written(sumfw.Summary((), reason="nothing new"), "text") == ""


def test_a_terminal_gets_the_source_and_the_change():
    expected = (
        "Flood (2025-03-04)\nhttps://example.org/a?b=1&c=2\n"
        "  - The toll rose to 40.\n    changed: 12 -> 40\n"
    )
    assert on_screen(CHANGED) == expected == written(CHANGED, "text", sources=True)


def test_a_file_is_named_where_there_is_no_link():
    assert on_screen(summary_of("A.", url=None)).startswith("Flood (2025-03-04)\na.txt\n")
    assert on_screen(summary_of("A.", None, None)).startswith("a.txt (2025-03-04)\n  - ")


def test_a_narrow_terminal_wraps_sentences_but_not_links(monkeypatch):
    monkeypatch.setenv("COLUMNS", "24")
    sentence = "Police ordered the evacuation of three villages below the dam."
    _, link, *lines = on_screen(summary_of(sentence)).splitlines()
    assert link == "https://example.org/a?b=1&c=2"
    assert max(map(len, lines)) <= 24
    assert " ".join(line[4:] for line in lines) == sentence


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_explains(format):
    summary = sumfw.summarize(
        "The dam held through the night. Crews now repair the flooded road.",
        read="The dam held through the night!",
        explain=True,
    )
    text = written(summary, format)
    for part in ("ranked 1 of 1", "already read", "The dam held through the night!"):
        assert part in text


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_sentence_left_out_of_two_documents_is_listed_once(format):
    omitted = tuple(sumfw.Omission("Twice.", sumfw.Document("", id), "old") for id in "ab")
    assert written(sumfw.Summary((), omitted=omitted), format).count("Twice.") == 1


@given(hostile)
def test_syntax_stays_text_in_a_terminal(text):
    screen = on_screen(summary_of(text, title=text))
    assert "".join(screen.split()).count("".join(spelled(text).split())) >= 2
    assert not re.search("[\x1b\x9b\u202e]", screen + written(summary_of(text), "text"))


@given(hostile)
def test_syntax_stays_text_in_markdown(text):
    markdown = written(summary_of(text, title=text), "markdown")
    page = Page(MarkdownIt().enable(["table", "strikethrough"]).render(markdown))
    assert page.tags == ["h1", "p", "strong", "a", "ul", "li"]
    assert page.inside["li"] == page.inside["a"] == [spelled(text)]
    assert page.links == ["https://example.org/a?b=1&c=2"]


@given(hostile)
def test_syntax_stays_text_in_html(text):
    def page(text):
        summary = summary_of(text, title=text, why=(text,))
        return Page(written(sumfw.Timeline(text, (summary,)), "html"))

    assert page(text).tags == page("Plain.").tags
    assert spelled(page(text).inside["mark"][0]) == spelled(text)


@given(st.text(st.characters(), min_size=1) | hostile)
def test_json_holds_any_text_and_no_control_character(text):
    data = written(summary_of(f"é {text}."), "json")
    assert json.loads(data)["sentences"][0]["text"] == f"é {text}."
    assert "é" in data
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", data)


@pytest.mark.parametrize("url", ["javascript:alert(1)", " JavaScript:x", "data:text/html,x", "//x"])
def test_only_web_addresses_become_links(url):
    summary = summary_of("A.", url=url)
    assert Page(written(summary, "html")).links == ["data:,"]  # The page's own blank icon.
    assert "](" not in written(summary, "markdown")


def test_a_link_cannot_break_out():
    summary = summary_of("A.", url='https://example.org/a b"><i>)\n')
    for html in written(summary, "html"), MarkdownIt().render(written(summary, "markdown")):
        assert Page(html).links[-1] == "https://example.org/a%20b%22%3E%3Ci%3E)"


def test_the_page_shows_old_beside_new_and_the_sentence_in_its_source():
    page = Page(written(CHANGED, "html"))
    assert (page.inside["del"], page.inside["ins"]) == (["12"], ["40"])
    assert page.inside["blockquote"] == ["It rained. The toll rose to 40. Crews came."]
    assert page.inside["mark"] == ["The toll rose to 40."]
    assert "script" not in page.tags


def test_a_book_makes_a_small_page():
    document = sumfw.Document("word " * 100_000 + "Here. " + "word " * 100_000)
    summary = sumfw.Summary((sumfw.Pick("Here.", document, 500_000, 500_005, 1.0),))
    (passage,) = Page(written(summary, "html")).inside["blockquote"]
    assert re.fullmatch(r"… (word ){100,200}Here\.( word){100,200} …", passage)


def test_direction_goes_by_most_letters():
    assert '<main dir="rtl">' in written(summary_of("NASA שיגרה חללית חדשה אל הירח."), "html")
    assert '<main dir="ltr">' in written(summary_of("שלום is a common greeting."), "html")


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_long_run_of_empty_periods_is_one(format):
    empty = [sumfw.Summary((), f"day{n}", "no documents") for n in range(1, 10)]
    text = written(sumfw.Timeline("T", (empty[0], CHANGED, *empty[2:])), format)
    assert re.findall(r"day\d(?: to day\d)?", text) == ["day1", "day3 to day9"]


@pytest.mark.parametrize(
    ("was", "now", "expected"),
    [
        ("It cost $1,200.50 a day.", "It cost $1,900.50 a day.", "changed: $1,200.50 -> $1,900.50"),
        ("On Monday 3 died.", "On Friday 8 died!", "changed: Monday 3 -> Friday 8"),
        ("Not all agreed.", "All agreed.", "changed: Not all -> All"),
        ("死亡人数升至12人。", "死亡人数升至40人。", "changed: 12 -> 40"),
        ("a b c d e f g", "h b i d j f k", "was: a b c d e f g"),
        ("a 1 c d e f g", "h i c j e k g", "changed: a 1 -> h i; d -> j; f -> k"),
        ("a b 1 d e f g h", "i b 2 d j f k h", "changed: 1 -> 2; was: a b 1 d e f g h"),
        ("It is shut.", "It is shut for the rest of the week.", "was: It is shut."),
        (
            "Ann beat Bo by 2.",
            "Bo beat Ann by 3.",
            "changed: Ann -> Bo beat Ann; Ann beat Bo -> Ann; 2 -> 3",
        ),
        ("It is shut.", "It is shut?", "was: It is shut."),
    ],
)
def test_differences(was, now, expected):
    assert difference(was, now) == expected


@given(st.text("ab1 ,.中"), st.text("ab1 ,.中"))
def test_the_pieces_add_up_to_both_sentences(was, now):
    parts = pieces(was, now)
    assert "".join(part.old for part in parts) == was.rstrip()
    assert "".join(part.new for part in parts) == now.rstrip()
    assert difference(was, now).startswith(("changed: ", "was: "))


FOR_PEOPLE = ["text", "markdown", "html"]


def seen(result, format):
    """The words that a person sees."""
    text = written(result, format, **({"sources": True} if format == "text" else {}))
    if format != "text":
        html = f"<body>{MarkdownIt().render(text)}</body>" if format == "markdown" else text
        text = Page(re.sub("(?s)<blockquote>.*?</blockquote>", "", html)).inside["body"][0]
    return " ".join(text.split())


def test_only_the_difference_that_matters_is_shown():
    was = "12 died, according to police."
    summary = summary_of("18 died, police said.", was=was, difference=(("12", "18"),))
    assert on_screen(summary).endswith("\n    changed: 12 -> 18\n")
    page = Page(written(summary, "html"))
    assert (page.inside["del"], page.inside["ins"]) == (["12"], ["18"])


def test_a_word_that_came_or_went_is_shown_in_its_place_or_with_the_old_sentence():
    assert difference("It is open.", "It is not open.", [("", "not")]) == "changed: is -> is not"
    unclear = difference("It is open.", "They do not open it.", [("", "not")])
    assert unclear == 'changed: with "not"; was: It is open.'


@pytest.mark.parametrize("format", FOR_PEOPLE)
@pytest.mark.parametrize("config", [{}, {"all": True}])
def test_a_doubtful_sentence_is_marked(format, config):
    picks = summary_of("The dam stood.", mark="retold", retells="The dam held.").sentences
    assert "retold; you read: The dam held." in seen(sumfw.Summary(picks, pipeline=config), format)


@pytest.mark.parametrize("format", FOR_PEOPLE)
def test_headlines_are_all_listed_for_a_summary_and_capped_for_a_period(format):
    articles = tuple(sumfw.Document("", f"{n}", f"Story{n}") for n in range(8))
    summary = sumfw.Summary((), "day", "nothing fits", headlines=articles)
    assert re.findall(r"Story(\d)", seen(summary, format)) == list("01234567")
    period = seen(sumfw.Timeline("T", (summary,) * 4), format)
    assert re.findall(r"Story(\d)", period) == list("01234") * 4
    assert "and 3 more" in period
    assert written(summary, "text") == ""


@pytest.mark.parametrize("format", FOR_PEOPLE)
def test_the_time_is_shown_where_two_sources_share_a_day(format):
    moments = "2025-03-04T07:00Z", "2025-03-04T21:00+01:00", "2025-03-05T09:00Z"
    picks = [sumfw.Pick("A.", sumfw.Document("A.", "a", date=at), 0, 2, 1) for at in moments]
    times = re.findall(r"\d\d:\d\d UTC[+:\d]*", seen(sumfw.Summary(tuple(picks)), format))
    assert times == ["07:00 UTC", "21:00 UTC+01:00"]


NOTICE = """Roads

The bridge is shut to cars. The ferry still runs
every hour. Tickets are sold on the quay.

Drivers must bring these papers:

- A licence that is still valid.
- A permit from the town hall.

Schools

The school opens again on Monday.
"""


def test_all_keeps_paragraphs_headings_and_lists():
    read = "The ferry still runs every hour. Drivers must bring these papers:"
    summary = sumfw.summarize(NOTICE, read=read, all=True, filters=["unread"])
    assert written(summary, "text") == (
        "## Roads\n\nThe bridge is shut to cars. Tickets are sold on the quay.\n\n"
        "Drivers must bring these papers:\n\n"
        "- A licence that is still valid.\n- A permit from the town hall.\n\n"
        "## Schools\n\nThe school opens again on Monday.\n"
    )
    for html in MarkdownIt().render(written(summary, "markdown")), written(summary, "html"):
        assert Page(html).inside["h3"] == ["Roads", "Schools"]
        assert len(Page(html).inside["li"]) == 2


POLICY = """# Travel policy

## Covered

- Lost luggage on a booked flight.

## Not covered

You pay for these yourself:

- Damage from a flood.
- Any sport on ice.
  - Curling on a frozen lake.

Call us before you travel.
"""


def choose(tmp_path, markdown, *beginnings, **config):
    """A summary of the sentences that begin so."""
    (tmp_path / "a.md").write_text(markdown)
    whole = sumfw.summarize(tmp_path / "a.md", all=True, filters=[])
    picks = tuple(pick for pick in whole.sentences if pick.text.startswith(beginnings))
    assert len(picks) == len(beginnings)
    return sumfw.Summary(picks, pipeline=config)


@pytest.mark.parametrize("format", ["text", "markdown", "html", "atom", "cited"])
@pytest.mark.parametrize("config", [{}, {"all": True}])
def test_a_list_item_comes_with_what_it_stands_under(tmp_path, format, config):
    text = written(choose(tmp_path, POLICY, "Lost", "Curling", **config), format)
    text = re.sub("(?s)<blockquote>.*?</blockquote>", "", text)
    marks = ["Covered", "Lost luggage", "Not covered", "You pay", "sport on ice", "Curling"]
    assert re.findall("|".join(marks), text) == marks


def test_an_introduction_that_is_shown_is_not_repeated(tmp_path):
    summary = choose(tmp_path, POLICY, "You pay", "Damage", "Any", "Curling", "Call")
    assert written(summary, "text", sources=True).splitlines()[2:] == [
        "  Not covered",
        "    - You pay for these yourself:",
        "      - Damage from a flood.",
        "      - Any sport on ice.",
        "        - Curling on a frozen lake.",
        "  - Call us before you travel.",
    ]


def test_a_title_is_the_heading_of_a_list_that_has_no_other(tmp_path):
    summary = choose(tmp_path, "# Recalled\n\n- The red kettle.\n- The blue fan.\n", "The red")
    assert written(summary, "text") == "Recalled: The red kettle.\n"
    assert written(summary, "text", sources=True).count("Recalled") == 1


CODE = "def f(x):\n\tif x < 1:  # <b>\n\n        return '```'"


@pytest.mark.parametrize("config", [{}, {"all": True}])
@pytest.mark.parametrize("closing", ["\n~~~", ""], ids=["whole", "truncated"])
def test_code_keeps_its_lines_and_indentation(config, closing):
    code = summary_of(f"~~~python\n{CODE}{closing}", mark="retold" if not config else None)
    summary = sumfw.Summary(code.sentences + summary_of("It *works*.").sentences, pipeline=config)
    for text in written(summary, "text"), written(summary, "cited"):
        assert f"\n{CODE}\n" in text
    assert CODE.expandtabs() in on_screen(summary)
    (entry,) = feedparser.parse(written(summary, "atom")).entries
    pages = [written(summary, "html"), written(summary, "html", mail=True), entry.content[0].value]
    for html in *pages, MarkdownIt().render(written(summary, "markdown")):
        assert [each.rstrip() for each in Page(html).inside["pre"]] == [CODE]
        assert "It *works*." in html


@pytest.mark.parametrize("format", FOR_PEOPLE)
@pytest.mark.parametrize("stop", ["", "."])
def test_all_keeps_the_lines_of_a_log_apart(format, stop):
    log = f"Gate one is open{stop}\nGate two is shut{stop}\n"
    text = written(sumfw.summarize(log, preprocessor="lines", all=True), format)
    assert re.search(r"open\.? *\nGate two", text)


def test_all_puts_a_space_only_where_sentences_did_not_touch():
    assert written(sumfw.summarize("大坝保住了。道路已封闭。", all=True), "text").count(" ") == 0
    picks = sumfw.summarize("The dam held. Crews came.", all=True).sentences
    backwards = sumfw.Summary(picks[::-1], pipeline={"all": True})
    assert written(backwards, "text") == "Crews came. The dam held.\n"


def test_all_keeps_the_depth_of_a_list_with_no_introduction(tmp_path):
    items = "- Close the gate.\n  - Lock it well.\n    - Hide the key.\n- Go home.\n"
    for chosen in ["Close", "Lock", "Hide", "Go"], ["Hide", "Go"]:
        assert written(choose(tmp_path, items, *chosen, all=True), "text") == items


@pytest.mark.parametrize("format", ["text", "cited"])
@pytest.mark.parametrize(
    ("items", "line"),
    [
        ("- Theft of bicycles from the shed.", "Not covered: - Theft of bicycles"),
        (
            "- Damage by pets:\n  - Scratches on doors and tables.",
            "Not covered > Damage by pets: Scratches on doors and tables.",
        ),
    ],
)
def test_an_item_on_a_line_of_its_own_has_all_its_headings(format, items, line):
    summary = sumfw.summarize(f"The policy covers your house.\n\nNot covered\n{items}")
    sumfw.create("writer", format).write(summary, out := io.StringIO())
    assert line in out.getvalue()
