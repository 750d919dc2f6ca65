"""Feeds as servers really send them."""

import json
import textwrap

import pytest

import sumfw
from helpers.site import entry, rss

NEWS = "The lock is shut."


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.xml"):
        (tmp_path / name).write_bytes(content)
        return sumfw.read(tmp_path / name)

    return read


def json_feed(*items):
    return json.dumps({"items": items, "version": "https://jsonfeed.org/version/1.1"}).encode()


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("R&D and Q&A at AT&T", "R&D and Q&A at AT&T"),
        ("R&amp;D & caf&eacute;&nbsp;&#8364;5", "R&D & café €5"),
        ("<![CDATA[R&D &amp; tea]]>", "R&D & tea"),
        ("R&D\x0c, &D; and &#xd83d;&#xde00;tea", "R&D, &D; and tea"),
    ],
)
def test_an_ampersand_is_read_as_it_is_written(read, caplog, written, text):
    link = "https://port.example/?a=1&copy=2&reg=3"
    [document] = read(rss(entry(f"{written}.", link, written)))
    assert (document.text, document.url) == (f"{text}.", link)
    assert document.title == text or "CDATA" in written
    assert not caplog.text


@pytest.mark.parametrize(
    "notice",
    [
        "<br />\n<b>Warning</b>:  Undefined key in <b>/srv/a.php</b> on line <b>3</b><br />\n",
        "\nPHP Notice: Undefined index in /srv/a.php on line 3\n",
        "<p>Cache miss</p>",
    ],
)
@pytest.mark.parametrize("media_type", ["text/html", "text/plain", "application/rss+xml"])
def test_a_notice_above_the_feed_is_left_out(site, caplog, notice, media_type):
    prologue = f'{notice}<?xml version="1.0" encoding="iso-8859-2"?>'
    content = rss(entry("Most @."), entry(NEWS), prologue=prologue).replace(b"@", b"\xe8")
    url = site.add("/news", content, **{"Content-Type": media_type})
    assert [each.text for each in sumfw.read(url)] == ["Most č.", NEWS]
    assert not caplog.text


def test_a_note_that_quotes_a_feed_is_text(read):
    assert read(b"Try this.\n" + rss(entry(NEWS)), "a.txt")[0].text.startswith("Try this.")


@pytest.mark.parametrize(
    "hiding",
    ["hidden", "style='DISPLAY : none'", "style='overflow:hidden; max-height:0px'"],
)
def test_hidden_text_is_left_out(read, hiding):
    html = f"<div {hiding}><p>Open me.<br></p></div><p style='line-height:0;overflow:hidden'>{NEWS}"
    assert read(rss(entry(f"<![CDATA[{html}]]>")))[0].text == NEWS
    assert read(json_feed({"content_html": html}))[0].text == NEWS


@pytest.mark.parametrize(
    "spelled",
    [
        "Mon, 01 Jan 0001 00:00:00 +0000",
        "Wed, 30 Nov -0001 00:00:00 +0000",
        "0001-01-01T00:00:00Z",
        "0000-00-00 00:00:00",
        "Thu, 01 Jan 1970 00:00:00 GMT",
    ],
)
def test_a_placeholder_is_no_date(read, caplog, spelled):
    dates = f"<pubDate>{spelled}</pubDate>"
    assert read(rss(entry(NEWS) + dates))[0].date is None
    assert read(json_feed({"content_text": NEWS, "date_published": spelled}))[0].date is None
    assert read(f'text,date\n{NEWS},"{spelled}"'.encode(), "a.csv")[0].date is None
    assert (
        str(read(rss(f"{entry(NEWS)}{dates}<updated>2025-03-06</updated>"))[0].date) == "2025-03-06"
    )
    assert not caplog.text


@pytest.mark.parametrize("name", ["a.json", "a.rss", "a"])
def test_an_entry_of_a_json_feed_is_read_as_one_of_rss_is(read, caplog, name):
    items = [
        {"id": 1, "content_text": NEWS, "date_published": "soon"},
        {"id": "2", "content_text": " ", "content_html": f"<p>{NEWS}", "date_published": {}},
        {"id": "3", "content_text": None, "summary": NEWS, "date_modified": "2025-03-06T09:00Z"},
        {"id": "4", "title": NEWS},
        None,
    ]
    found = [(each.id, each.text, str(each.date)) for each in read(json_feed(*items), name)]
    assert found == [(n, NEWS, "2025-03-06" if n == "3" else "None") for n in "1234"]
    assert "ignored dates that are unclear, such as 'soon'" in caplog.text


@pytest.mark.parametrize("name", ["id=part7", "class=spoiler"])
def test_the_folded_rest_of_a_post_is_read(read, name):
    html = f"<p>Bad news.</p><div {name} style='display:none'>{NEWS}</div>"
    assert read(rss(entry(f"<![CDATA[{html}]]>")))[0].text == f"Bad news.\n\n{NEWS}"


LINES = ["Tickets at the door", "https://port.example/t", NEWS, "00:10 Intro", "- dredging"]


@pytest.mark.parametrize(
    "field",
    [
        "<summary>{}</summary>",
        "<summary type='html'>{}</summary>",
        "<media:description>{}</media:description>",
    ],
)
@pytest.mark.parametrize("gap", ["\n", "\r\n  ", "\n\n"])
def test_the_lines_of_a_plain_description_stay_apart(read, field, gap):
    spaces = 'xmlns="http://www.w3.org/2005/Atom" xmlns:media="http://search.yahoo.com/mrss/"'
    feed = f"<feed {spaces}><entry>{field.format(gap.join(LINES))}</entry></feed>"
    assert read(feed.encode())[0].text.split("\n\n") == LINES


@pytest.mark.parametrize("gap", ["\n", "<br>"])
@pytest.mark.parametrize("width", [60, 72, 80, 100])
def test_a_wrapped_sentence_stays_whole(read, gap, width):
    text = "Mayor Ann Holt told Radio Kestwick that Eastside Quay gets 40 New Berths " * 4 + "now."
    wrapped = gap.join(textwrap.wrap(text, width))
    assert read(rss(entry(f"<![CDATA[{wrapped}]]>")))[0].text == text


@pytest.mark.parametrize(
    "lines",
    [
        ["Support us here", NEWS],
        ["Join the club and get early access to every one of our new videos", NEWS],
        ["Why the north quay has to close for six weeks this summer", "Dredging costs"],
    ],
)
def test_a_line_without_a_stop_is_not_glued_to_the_next(read, lines):
    assert read(rss(entry("\n".join(lines))))[0].text.split("\n\n") == lines


def test_the_lines_of_a_json_feeds_plain_text_stay_apart(read):
    [entry] = read(json_feed({"content_text": "Line 1 closed\nLine 2 open"}), "a.json")
    assert entry.text == "Line 1 closed\n\nLine 2 open"


def test_an_atom_entry_may_be_a_document_by_itself(read):
    xml = f'<entry xmlns="http://www.w3.org/2005/Atom"><content>{NEWS}</content></entry>'
    assert [document.text for document in read(xml.encode())] == [NEWS]


def test_rdf_that_is_no_feed_is_refused(read):
    with pytest.raises(sumfw.UserError, match="not an RSS or Atom feed"):
        read(b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><a/></rdf:RDF>')


def test_an_entry_whose_tags_are_never_closed_is_read_whole(read):
    html = f"<script>count()</script>{f'<p><font size=2>{NEWS}' * 600}"
    [document] = read(rss(entry(f"<![CDATA[{html}]]>")))
    assert document.text == "\n\n".join([NEWS] * 600)


@pytest.mark.parametrize("above", ["<script>count()</script>", "<p>&nbsp;</p>"])
def test_a_hidden_preview_below_nothing_visible_is_left_out(read, above):
    html = f"{above}<div id=preview hidden>Open this.</div><p>{NEWS}</p>"
    assert read(rss(entry(f"<![CDATA[{html}]]>")))[0].text == NEWS


def test_a_declared_entity_may_hold_an_apostrophe(read):
    feed = rss(entry("&lock; is shut."), prologue='<!DOCTYPE rss [<!ENTITY lock "Ann\'s lock">]>')
    assert read(feed)[0].text == "Ann's lock is shut."


def test_the_first_of_a_month_is_a_date_in_any_spelling(read):
    item = f"<title>{NEWS}</title><pubDate>Fri, 01 Mar 2024 00:00:00 Etc/GMT</pubDate>"
    assert str(read(rss(item))[0].date) == "2024-03-01"
