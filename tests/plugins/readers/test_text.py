"""Plain text, Markdown and HTML."""

import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from support import STORY

BODY = "Ships returned to the harbour on Monday after a week of repairs to the sea wall."
DAY = datetime.date(2025, 3, 4)


def read(name, text, **options):
    kind = name.rpartition(".")[2]
    reader = sumfw.create("reader", {"name": kind, **options})
    [document] = reader.read(sumfw.Source(name, text.encode(), kind))
    return document


def test_the_example_story_has_dates_and_titles_and_keeps_its_offsets():
    for path, document in zip(sorted(STORY.iterdir()), sumfw.read(STORY), strict=True):
        assert document.text == path.read_text("utf-8")
        assert document.title == document.text.splitlines()[0]
        assert str(document.date) == path.name[:10]


@pytest.mark.parametrize(
    ("top", "title"),
    [
        ("Harbour reopens\n\n", "Harbour reopens"),
        ("\n  Harbour reopens\n", "Harbour reopens"),
        ("Harbour reopens\n=======\n", "Harbour reopens"),
        ("Is the harbour safe?\n\n", "Is the harbour safe?"),
        ("4 March 2025\n\nHarbour reopens\n\n", "Harbour reopens"),
        ("4 March 2025\n\n", None),
        ("By Ann Reed\n\n", None),
        ("He said “go.”\n\n", None),
        ("The council voted on Tuesday to close the old bridge and the two roads to\n", None),
    ],
)
def test_the_title_of_plain_text(top, title):
    assert read("a.txt", top + BODY).title == title


@pytest.mark.parametrize(
    "line",
    [
        "2025-03-04",
        "Tuesday, March 4, 2025",
        "Published: 4th March 2025 at 10:30 GMT",
        "By Ann Reed | Mar. 4, 2025",
        "Kestwick, 4 March 2025",
        "Date: Tue, 04 Mar 2025 23:10:00 -0800",
        "Mardi 4 mars 2025",
        "2025年3月4日",
        "2025년 3월 4일",
    ],
)
def test_a_date_line_beats_the_name(line):
    assert read("2020-01-01.txt", f"Harbour reopens\n{line}\n\n{BODY}").date == DAY


@pytest.mark.parametrize("name", ["2025-03-04-a", "a_2025_03_04", "20250304", "a 4 March 2025"])
def test_a_date_in_the_name(name):
    assert read(f"1999-01-01/{name}.txt", BODY).date == DAY


@pytest.mark.parametrize(
    "line", ["It shut on 4 March 2025.", "Since 4 March 2025", "Top 10 of 2025"]
)
def test_a_date_that_is_only_mentioned_is_not_the_documents(line):
    assert read("a.txt", f"{line}\n\n{BODY}").date is None


def test_an_ambiguous_date_is_not_guessed(caplog):
    assert read("a.txt", f"04/03/2025\n{BODY}").date is None
    assert "reader.date_order" in caplog.text
    assert read("a.txt", f"04/03/2025\n{BODY}", date_order="dmy").date == DAY


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("A [link](a.html 'x'), [one][r] and **bold**.\n\n[r]: b.html", "A link, one and bold."),
        ("Run `make`.\n\n    indented.\n\nDone.", "Run make.\n\nDone."),
        ("One\nline.  \nTwo<br>three &amp; <b>four</b>.", "One line. Two three & four."),
        ("Why?\n---\n> Quoted.\n\n- [x] One.\n- Two.", "Why\n\nQuoted.\n\nOne.\n\nTwo."),
        (
            "[![badge](b.svg)](c) It held.[^1]\n\n[^1]: Said the mayor.",
            "It held.\n\nSaid the mayor.",
        ),
        (
            "See [[Dam|the dam]] and [it](my file.md) or [that][gone].",
            "See the dam and it or that.",
        ),
        ("Deaths are ~~12~~ 40.\n\n$$\nx^2\n$$\n\n<!-- A note. -->", "Deaths are 40."),
        (
            "| Place | State |\n|---|---|\n| Quay | It is dry. |",
            "Place\n\nState\n\nQuay\n\nIt is dry.",
        ),
        ("---\n\nThe dam held.\n\n---\n\nIt leaks.", "The dam held.\n\nIt leaks."),
        ("He [the mayor] left [1][2].", "He [the mayor] left [1][2]."),
    ],
)
def test_markdown_gives_only_its_prose(markdown, text):
    assert read("a.md", markdown).text == text


@pytest.mark.parametrize(
    "top",
    [
        '---\ntitle: "Harbour: open"\ntags:\n  - sea\ndate: 2025-03-04\n---\n',
        "+++\nTitle = 'Harbour: open'\nDate = 2025-03-04T10:00:00Z\n+++\n",
        "# Harbour: *open*\n\n_4 March 2025_\n\n",
    ],
)
def test_the_title_and_date_of_markdown(top):
    document = read("a.md", top + BODY)
    assert (document.title, document.date) == ("Harbour: open", DAY)
    assert document.text.removeprefix("Harbour: open\n\n4 March 2025\n\n") == BODY


def page(article, head=""):
    return f"""<!DOCTYPE html><html><head><title>Harbour opens again | Courier</title>{head}</head>
    <body><header><h1>Courier</h1><div class="menu"><a href="/">Home</a> <a href="/s">Sport</a>
    </div></header><nav><p>Find all our other stories here.</p></nav>
    <article><h1>Harbour opens again</h1>{article}</article>
    <aside><p>A cat won the county show.</p></aside>
    <div id="comments"><p>I did not like this article at all.</p></div>
    <footer><p>All rights are reserved.</p></footer><script>track("A. B.")</script></body></html>"""


MARKUP = [
    (
        "<p>The port of <a>Riga</a>, long closed, re<b>opened</b> today.</p>",
        "The port of Riga, long closed, reopened today.",
    ),
    ("<h2>What next?</h2><p>One<br>line.</p>", "What next\n\nOne line."),
    ("<p>Run <code>make</code> <q>now</q>.</p><pre>make. Now.</pre>", "Run make “now”."),
    ("<p>It is <del>12</del> 40.<sup><a href='#n'>1</a></sup></p>", "It is 40."),
    ("<p>It held.<span style='DISPLAY: none'>Not so.</span></p>", "It held."),
    ("<p>Type &lt;script&gt; in the caf&eacute;.</p>", "Type <script> in the café."),
    ("<![odd]><ul><li>It held.<li>It leaks.</ul></html><p>More.", "It held.\n\nIt leaks.\n\nMore."),
]


@pytest.mark.parametrize(("html", "text"), MARKUP)
@pytest.mark.parametrize("length", [0, 1, 8])
def test_a_fragment_and_a_page_of_any_length_give_the_same_prose(html, text, length):
    assert read("a.html", html).text == text
    filler = [f"{BODY[:-1]} at pier {number}." for number in range(length)]
    document = read("a.html", page("".join(f"<p>{each}</p>" for each in filler) + html))
    assert document.text == "\n\n".join(["Harbour opens again", *filler, text])
    assert document.title == "Harbour opens again"


@pytest.mark.parametrize(
    ("head", "article", "date"),
    [
        ('<meta property="article:published_time" content="2025-03-04T23:00-08:00">', "", DAY),
        ('<META NAME="DC.Date" CONTENT="4 March 2025">', "", DAY),
        ('<script type="application/ld+json">{"datePublished": "2025-03-04"}</script>', "", DAY),
        ('<link rel="canonical" href="https://news.example/2025/03/04/harbour">', "", DAY),
        ("", '<time datetime="2025-03-04">Tuesday</time>', DAY),
        ("", '<div class="FeatureByline">By Ann Lee, March 4, 2025</div>', DAY),
        ("", '<div class="post-date">Posted on March 4, 2025</div>', DAY),
        ("", f'<p>{BODY} It shut on <time datetime="2020-01-01">that day</time>.</p>', None),
    ],
)
def test_the_date_of_a_page(head, article, date):
    assert read("a.html", page(f"{article}<p>{BODY}</p>", head)).date == date


@pytest.mark.parametrize("post", ["<article>{}</article>", "<li><article class=entry>{}</article>"])
def test_every_post_of_a_live_blog_is_read(post):
    news = [f"{BODY[:-1]} at pier {number}." for number in range(4)]
    posts = "".join(post.format(f"<time>9:00</time><h2>Latest</h2><p>{each}</p>") for each in news)
    text = read("a.html", f"<main><h1>Harbour live</h1><ol>{posts}</ol></main>").text
    assert all(each in text for each in news)


def test_a_page_that_only_links_to_a_script_has_no_url():
    assert read("a.html", page(BODY, '<link rel=canonical href="javascript:x()">')).url is None


def test_embedded_pictures_do_not_count_towards_the_limit(monkeypatch):
    monkeypatch.setattr("sumfw_plugins.readers.content.markup.MARKUP_CHARACTERS", 200)
    assert read("a.html", f'<img src="data:image/png;base64,{"A" * 999}">{BODY}').text == BODY
    for name in ["a.html", "a.md"]:
        with pytest.raises(sumfw.UserError, match="over the limit of 200"):
            read(name, BODY * 3)


def test_a_page_nested_too_deep_is_refused_and_not_cut_short():
    with pytest.raises(sumfw.UserError, match="nested deeper"):
        read("a.html", "<div>" * 5000 + BODY)


PIECES = "<p> </p> <a href=x> <html> <body> <nav> <!-- <q> <del> <table> <td> <h1> <pre> <frameset>"


@given(
    st.lists(st.sampled_from([*PIECES.split(), *"\n#`[]()*&\x0c ", "---\n", "&#1;", "word"])),
    st.sampled_from(["a.html", "a.md"]),
)
def test_any_markup_gives_tidy_paragraphs(pieces, name):
    for paragraph in read(name, "".join(pieces)).text.split("\n\n"):
        assert paragraph == " ".join(paragraph.split())


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        ("a.md", f"## Notes\n\n- No ferry before Friday\n\n{BODY}"),
        ("a.html", f"<h2>Notes</h2><ul><li>No ferry before Friday</ul><p>{BODY}"),
        ("a.html", page(f"<ul><li>No ferry before Friday</ul><p>{BODY}")),
    ],
)
def test_a_list_item_without_a_stop_is_not_lost_as_a_heading(name, markup):
    sentences = sumfw.Pipeline().analyse([read(name, markup)])
    assert [sentence.text for sentence in sentences] == ["No ferry before Friday", BODY]


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        *(("a.md", unit * 6000) for unit in ["[", "![a", "*a ", "[a]("]),
        ("a.html", f"<p {' '.join(f'a{n}=1' for n in range(2000))}>"),
    ],
    ids=lambda value: value[:6],
)
def test_markup_that_would_take_minutes_is_refused(name, markup):
    with pytest.raises(sumfw.UserError, match="over the limit"):
        read(name, markup + BODY)


def test_a_reader_that_returns_something_else_is_blamed(tmp_path, monkeypatch):
    monkeypatch.setattr("sumfw_plugins.readers.text.plain.Plain.read", lambda self, source: [BODY])
    (tmp_path / "a.txt").write_text(BODY)
    with pytest.raises(sumfw.PluginError, match=r"reader 'txt'.* returned a str"):
        sumfw.read(tmp_path / "a.txt")
