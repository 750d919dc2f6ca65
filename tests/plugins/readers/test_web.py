"""URLs and feeds, against a server of our own on the loopback interface."""

import datetime
import gzip
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import sumfw
from sumfw import _limits

TEXT = "The café on the quay reopened on Monday."
HTML = f"<html><body><nav>Home</nav><p>{TEXT}</p></body></html>".encode()


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answers, self.asked = {}, []

    def add(self, path, body=b"", status=200, **headers):
        """Serve `body`, or each of its pieces if it is an iterator, and give its URL."""
        self.answers[path] = status, headers, [body] if isinstance(body, bytes) else body
        return f"http://127.0.0.1:{self.server_port}{path}"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, headers, pieces = self.server.answers.get(self.path, (404, {}, []))
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            for piece in pieces:
                self.wfile.write(piece)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with Site() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def trickle():
    for _ in range(500):
        time.sleep(0.02)
        yield b"a"


@pytest.mark.parametrize(
    ("path", "body", "headers"),
    [
        ("/a", HTML, {"Content_Type": "text/html"}),
        ("/a", HTML, {"Content_Type": "application/octet-stream"}),
        ("/a", gzip.compress(HTML), {"Content_Encoding": "gzip"}),
        ("/a", TEXT.encode("mac-roman"), {"Content_Type": "text/plain; charset=macintosh"}),
        ("/a", TEXT.encode(), {"Content_Type": "text/plain; charset=unheard-of"}),
        ("/a.html", f"id,text\n1,{TEXT}".encode(), {"Content_Type": "text/csv"}),
        ("/a.md?raw=1", f"*{TEXT}*".encode(), {"Content_Type": "text/plain"}),
    ],
    ids=range(7),
)
def test_the_format_comes_from_the_content_its_type_or_the_path(site, path, body, headers):
    assert [document.text for document in sumfw.read(site.add(path, body, **headers))] == [TEXT]


def test_a_redirect_keeps_the_id_and_gives_the_final_link(site):
    final = site.add("/2025/03/04/caf%C3%A9", HTML)
    first = site.add("/old%20page", status=301, Location=final).replace("%20", " ")
    assert sumfw.read(first) == [
        sumfw.Document(TEXT, first, None, datetime.date(2025, 3, 4), final)
    ]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"status": 503}, "answered 503"),
        ({"status": 302, "Location": "/a"}, "answered 302"),
        ({"body": b"The dam", "Content_Length": "99"}, "92 bytes short"),
        ({"Content_Length": "10000000000"}, "larger than the limit"),
        ({"body": b"a" * 5000}, "larger than the limit"),
        ({"body": gzip.compress(bytes(99_000)), "Content_Encoding": "gzip"}, "larger than"),
        ({"body": b"plain", "Content_Encoding": "gzip"}, "download failed"),
        ({"body": b"\x0b", "Content_Encoding": "br"}, "'br' compression"),
        ({"body": bytes(range(256)), "Content_Type": "image/png"}, "binary"),
        ({}, "no text"),
    ],
)
def test_a_failed_download_names_the_url_and_the_cause(site, monkeypatch, answer, cause):
    monkeypatch.setattr(_limits, "SOURCE_BYTES", 1000)
    url = site.add("/a", **answer)
    with pytest.raises(sumfw.UserError, match=f"{url}: .*{cause}"):
        sumfw.read(url)


def test_the_time_out_covers_the_whole_download(site):
    with pytest.raises(sumfw.UserError, match=r"timed out after 0\.2 s"):
        sumfw.read(site.add("/a", trickle()), timeout=0.2)


def rss(*items, prologue=""):
    entries = "".join(f"<item>{item}</item>" for item in items)
    return f'{prologue}<rss version="2.0"><channel>{entries}</channel></rss>'.encode()


def item(link):
    return f"<link>{link}</link><description>A teaser.</description>"


RSS = rss(
    """<title>Dam &amp; quay</title><guid isPermaLink="false">7</guid><link>/dam</link>
    <pubDate>Tue, 04 Mar 2025 23:30:00 -0800</pubDate>
    <description><![CDATA[<h2>Safe?</h2><p>It <b>held</b>.</p><script>x()</script>]]>
    </description>"""
)
ATOM = b"""<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom"><entry>
    <title>Dam &amp; quay</title><id>7</id><link href="/dam"/><summary>Short.</summary>
    <updated>2025-03-04T23:30:00-08:00</updated>
    <content type="html">&lt;h2>Safe?&lt;/h2>&lt;p>It held.&lt;/p></content></entry></feed>"""


@pytest.mark.parametrize("feed", [RSS, ATOM], ids=["rss", "atom"])
def test_an_entry_is_a_document_and_its_link_is_not_followed(site, feed):
    day, link = "2025-03-04T23:30-08:00", site.add("/dam", HTML)
    documents = sumfw.read(site.add("/feed", feed, Content_Type="text/html"))
    assert documents == [sumfw.Document("Safe\n\nIt held.", "7", "Dam & quay", day, link)]
    assert site.asked == ["/feed"]


@pytest.mark.parametrize(
    ("description", "text"),
    [
        ("<p>It held.</p><p>The post <a>Dam</a> appeared first on <a>News</a>.</p>", "It held."),
        ("It held and &hellip; <a>Continue reading &rarr;</a>", "It held and …"),
        ("<p>It held.</p><a>Read more...</a>", "It held."),
        ("Children now read more.", "Children now read more."),
        ("It held. Read more books, he said.", "It held. Read more books, he said."),
    ],
)
def test_a_teasers_trailer_is_left_out(site, description, text):
    feed = site.add("/feed", rss(f"<description><![CDATA[{description}]]></description>"))
    assert sumfw.read(feed)[0].text == text


def test_full_text_fetches_each_article_and_keeps_the_teaser_of_a_dead_one(site, caplog):
    links = site.add("/dead", status=404), site.add("/dam", HTML)
    feed = site.add("/feed", rss(*map(item, links)))
    assert [d.text for d in sumfw.read(feed, full_text=True, format="rss")] == ["A teaser.", TEXT]
    assert "/dead: the server answered 404" in caplog.text


def test_full_text_gives_up_on_a_server_that_timed_out(site, tmp_path):
    links = site.add("/slow", trickle()), site.add("/dam", HTML)
    (tmp_path / "a.rss").write_bytes(rss(*map(item, links)))
    documents = sumfw.read(tmp_path / "a.rss", full_text=True, timeout=0.3)
    assert [document.text for document in documents] == ["A teaser."] * 2
    assert "/dam" not in site.asked


def test_a_feed_never_leads_to_a_local_file(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    private = tmp_path / "private.txt"
    private.write_text("A private note.")
    redirect = site.add("/out", status=302, Location=private.as_uri())
    entity = f'<!DOCTYPE rss [<!ENTITY e SYSTEM "{private.as_uri()}">]>'
    items = map(item, [private.as_uri(), private, private.name, redirect])
    (tmp_path / "a.rss").write_bytes(rss(*items, "<title>An &e;</title>", prologue=entity))
    documents = sumfw.read("a.rss", full_text=True)
    assert len(documents) == 5
    assert not any("private note" in document.text for document in documents)

    (tmp_path / "feed.xml").write_bytes(RSS)
    with pytest.raises(sumfw.UserError, match="not an RSS or Atom feed"):
        sumfw.read(site.add("/a", b"feed.xml", Content_Type="application/rss+xml"))


def test_a_feed_cut_short_gives_what_it_has_and_an_empty_one_nothing(site, caplog):
    assert sumfw.read(site.add("/empty", rss())) == []
    assert len(sumfw.read(site.add("/cut", RSS.removesuffix(b"</channel></rss>")))) == 1
    assert "entries may be missing" in caplog.text


def test_a_reference_to_no_character_does_not_crash(site):
    [entry] = sumfw.read(site.add("/a", rss("<title>Dry&#55357;&#xDE00;</title>")))
    assert entry.text == "Dry"
    with pytest.raises(sumfw.UserError, match="damaged XML"):
        sumfw.read(site.add("/b", rss("<title>&#99999999999;</title>")))


def test_entities_cannot_blow_a_feed_up(site):
    nested = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">\n' for i in range(9))
    prologue = f'<!DOCTYPE rss [\n<!ENTITY e0 "ha">\n{nested}]>\n'
    [entry] = sumfw.read(site.add("/a", rss("<title>Ha &e9;</title>", prologue=prologue)))
    assert len(entry.text) < 1000
    prologue = f'<!DOCTYPE rss [\n<!ENTITY e "{"ha " * 1000}">\n]>\n'
    with pytest.raises(sumfw.UserError, match="long XML entity"):
        sumfw.read(site.add("/b", rss(f"<title>{'&e;' * 1000}</title>", prologue=prologue)))
