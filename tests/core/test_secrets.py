"""The public names of sources, and the links that stay usable."""

import io
import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from helpers.private import forget_secrets
from sumfw.toolkit.writing import keep_private, keep_secret, public, published

HOST = "https://port.example"
KEY = "9f8e7d6c5b4a39281706f5e4"
TEXT = "The harbour board will dredge the north channel in May."


@pytest.fixture(autouse=True)
def no_secret_is_left():
    yield
    forget_secrets()


def shown(id, url=None, text=TEXT):
    pick = sumfw.Pick(text, sumfw.Document(text, id, url=url), 0, len(text), 1)
    return published(sumfw.Summary((pick,))).sources[0]


@pytest.mark.parametrize(
    "rest",
    [
        "/feed.xml",
        "/?p=123",
        "/story.php?id=7#top",
        "/?feed=rss2&cat=COVID-19",
        "/search?q=caf%C3%A9+A320neo&page=2",
        "/w/index.php?title=Main_Page&oldid=1234567",
        "/@ann/board-votes-to-dredge-3fa9c1b2d4e5",
        "/2025/03/04/covid-19-cases-rise",
    ],
)
def test_an_ordinary_source_is_its_own_name_and_link(rest):
    assert keep_private(url := HOST + rest) == url
    assert (shown(url, url).id, shown(url, url).url) == (url, url)


@pytest.mark.parametrize(
    ("source", "secret"),
    [
        (f"{HOST}/feed?token=letmein", "letmein"),
        (f"{HOST}/feed?anything=letmein", "letmein"),
        (f"{HOST}/feed?key=90417", "90417"),
        (f"{HOST}/feed?u=8841927365", "8841927365"),
        (f"{HOST}/feed?id={KEY}", KEY),
        (f"{HOST}/feed?page=1;s=aB3dE9xQ", "aB3dE9xQ"),
        (f"{HOST}/feed?{KEY}", KEY),
        (f"{HOST}/feed#access_token=letmein", "letmein"),
        (f"{HOST}/private/{KEY}/feed.xml", KEY),
        (f"{HOST}/rss/{KEY}", KEY),
        (f"{HOST}/feed#door=letmein", "letmein"),
        (f"{HOST}/paste#{KEY}", KEY),
        ("https://letmein@port.example/feed", "letmein"),
        ("https://ann:let me#in@port.example/feed", "let me"),
        ("HTTPS://ann@home.example:let@mein@[::1]:8080/feed", "mein"),
    ],
)
def test_a_secret_is_in_no_name_message_or_link(source, secret):
    name = keep_private(source)
    assert secret not in name
    assert keep_private(name) == public(name) == name
    assert str(sumfw.UserError(f"{source}: no text")) == f"{name}: no text"
    assert shown(f"{source}#3").id == f"{name}#3"
    for page in shown(source, source), shown("entry", source):
        assert secret not in f"{page.id} {page.url}"


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("/a?id=7", "/a?id=7"),
        ("/a?option=com_content&story=x9Y8z7W6&key=PORT-12", ...),
        ("/a?k=Zq81kk07&p=123#more", "/a?p=123#more"),
        ("/a?other=Zq81kk07", "/a"),
        ("/a?id=7&access_token=another", "/a?id=7"),
        (f"/out?to={quote(f'{HOST}/a?k=Zq81kk07', '')}&n=1", "/out?n=1"),
        ("/a#Zq81kk07", "/a"),
        ("/Zq81kk07/a", None),
        (f"/{KEY}/a", None),
    ],
)
def test_an_entrys_link_loses_only_secrets(link, expected):
    keep_private(f"{HOST}/{KEY}/feed?option=com_content&k=Zq81kk07")
    expected = link if expected is ... else expected
    assert shown("7", HOST + link).url == (expected and HOST + expected)


def test_a_page_keeps_its_link_where_that_is_safe():
    keep_private(private := f"{HOST}/a?view=article&id=7&token=letmein")
    assert shown(private, "https://cache.example/a?s=traded").url == f"{HOST}/a?view=article&id=7"


def test_a_secret_that_is_an_ordinary_word_is_hidden_only_as_a_parameter():
    keep_private(source := f"{HOST}/feed?door=harbour")
    assert shown("7", f"{HOST}/harbour?door=harbour&id=7").url == f"{HOST}/harbour?id=7"
    assert shown("7", f"{HOST}/out?to={quote(source, '')}").url == f"{HOST}/out"
    text = shown("7", text="The harbour is at /map?door=harbour.").text
    assert text == "The harbour is at /map?door=*******."


def test_a_password_does_not_shape_the_name():
    names = {keep_private(f"https://ann:{word}@port.example/?pw={word}") for word in ("a", "b")}
    assert len(names) == 1


def test_only_a_secret_is_masked_in_a_documents_words():
    keep_private("https://ann:harbour@port.example/?model=A320neo&token=Zq81kk07")
    text = "The harbour got an A320neo, see https://docs.example/?token=YOURS or send Zq81kk07."
    assert shown("a", text=text).text == text.replace("Zq81kk07", "********")


@pytest.mark.parametrize("format", ["text", "json", "markdown", "html", "atom"])
def test_any_noted_secret_is_hidden_by_every_writer(format):
    keep_secret("Zq81kk07")
    document = sumfw.Document(f"{TEXT} The door's code is now Zq81kk07.", "Zq81kk07")
    summary = sumfw.summarize(document, all=True, query="door Zq81kk07")
    sumfw.create("writer", format).write(summary, out := io.StringIO())
    assert "north channel" in out.getvalue()
    assert "Zq81kk07" not in out.getvalue() + str(summary) + json.dumps(summary.to_dict())


@pytest.mark.parametrize("order", [(keep_private, keep_secret), (keep_secret, keep_private)])
def test_a_url_can_be_secret_as_a_whole(order):
    url = "chat://first-half/second-half?token=letmein"
    for note in order:
        note(url)
    assert public(f"{url} failed") == f"{'*' * len(url)} failed"


@given(st.lists(st.text("ab1Z%=&?#@:/;[ é", max_size=24), min_size=2, max_size=2))
def test_any_url_has_a_name_that_is_final_and_words_keep_their_offsets(rests):
    forget_secrets()
    source, link = (f"https://{rest}" for rest in rests)
    assert keep_private(name := keep_private(source)) == name
    assert len(shown(source, link, text := f"See {link} or {source} now.").text) == len(text)
