"""URLs and feeds, against a server of our own on the loopback interface."""

import datetime
import gzip
import subprocess
import sys
import threading
import time
from collections import Counter
from itertools import repeat

import pytest

import sumfw
from helpers.site import Site, entry, rss
from sumfw import _limits

TEXT = "The café on the quay reopened on Monday."
HTML = f"<html><body><nav>Home</nav><p>{TEXT}</p></body></html>".encode()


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


def test_downloads_run_side_by_side_within_a_limit_for_each_server(site):
    together, lock, active, peaks = threading.Barrier(8), threading.Lock(), Counter(), Counter()

    def body(server, text):
        with lock:
            active[server] += 1
            peaks[server] = max(peaks[server], active[server])
        together.wait(20)  # Fewer than eight at once would never get past this.
        with lock:
            active[server] -= 1
        yield text.encode()

    with Site() as other:
        texts = [f"Report {number}." for number in range(24)]
        servers = [site] * 12 + [other] * 12
        urls = [s.add(f"/{n}", body(s, texts[n])) for n, s in enumerate(servers)]
        assert [document.text for document in sumfw.read(*urls)] == texts
    assert peaks == {site: 4, other: 4}


def test_dead_urls_are_warnings_in_their_order_while_another_source_is_read(site, caplog):
    slow, dead, good = site.add("/s", trickle()), site.add("/d", status=500), site.add("/g", HTML)
    assert [document.id for document in sumfw.read(slow, dead, good, timeout=1)] == [good]
    assert [message.split(": ")[0] for message in caplog.messages] == [
        f"passed over {slow}",
        f"passed over {dead}",
    ]
    with pytest.raises(sumfw.UserError, match="No such file"):
        sumfw.read(good, "typo.txt")
    with pytest.raises(sumfw.UserError, match=r"500.*404"):
        sumfw.read(dead, f"{dead}x")


@pytest.mark.parametrize("wait", ["0", "Tue, 04 Mar 2025 07:00:00 GMT"])
def test_a_busy_server_is_asked_again_if_the_deadline_allows(site, wait):
    url = site.add("/a", HTML)
    site.first["/a"] = 429, {"Retry-After": wait}, b""
    assert sumfw.read(url)[0].text == TEXT
    site.first["/a"] = 503, {"Retry-After": "3600"}, b""
    with pytest.raises(sumfw.UserError, match=r"503 .* asks to wait 3,600 s"):
        sumfw.read(url)


def test_a_redirect_brings_its_cookie_back_and_its_body_is_not_read(site):
    url = site.add("/a", HTML)
    site.first["/a"] = 302, {"Location": "/a", "Set-Cookie": "seen=1"}, repeat(b"a" * 1000)
    assert sumfw.read(url)[0].text == TEXT
    assert site.headers["Cookie"] == "seen=1"


def test_the_proxy_comes_from_the_environment(site, monkeypatch):
    with Site() as proxy:
        url = site.add("/a", b"From the server.")
        proxy.add(url, b"From the proxy.")
        monkeypatch.setenv("http_proxy", f"http://me:p%40ss@127.0.0.1:{proxy.server_port}")
        assert sumfw.read(url)[0].text == "From the server."
        monkeypatch.setenv("no_proxy", "example.org")
        assert sumfw.read(url)[0].text == "From the proxy."
        assert proxy.headers["Proxy-Authorization"] == "Basic bWU6cEBzcw=="


def test_a_page_at_a_feeds_address_is_no_news(site):
    with pytest.raises(sumfw.UserError, match="a web page in place of the feed"):
        sumfw.read(site.add("/feed.xml", HTML))


def test_a_run_that_fetches_nothing_imports_no_http_library(tmp_path):
    (tmp_path / "a.rss").write_bytes(rss(entry(TEXT)))
    script = "import sys, sumfw; sumfw.read('a.rss', timeout=5); print('urllib3' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"False\n"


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
    links = [site.add(f"/{number}", trickle()) for number in range(20)]
    (tmp_path / "a.rss").write_bytes(rss(*map(item, links)))
    documents = sumfw.read(tmp_path / "a.rss", full_text=True, timeout=0.2)
    assert [document.text for document in documents] == ["A teaser."] * 20
    assert "/19" not in site.asked


TEASER = "The harbour board voted on Monday to dredge the north channel."
ARTICLE = f"{TEASER} The work will take nine weeks."
WALL = "We and our partners store data on your device. You may withdraw consent at any time."


@pytest.mark.parametrize(
    ("title", "teaser", "page", "is_taken"),
    [
        ("Dredging", TEASER, ARTICLE, True),
        (
            "Board votes to dredge channel",
            "Subscribe today for all our latest stories.",
            ARTICLE,
            True,
        ),
        (
            "疏浚",
            "港务局周一投票决定疏浚北航道。",
            "港务局周一投票决定疏浚北航道，工程为期九周。",
            True,
        ),
        (
            "疏浚",
            "港务局周一投票决定疏浚北航道。",
            "正在检查您的浏览器，请稍候，这个过程是自动的。",
            False,
        ),
        ("Dredging", TEASER, WALL, False),
        (
            "Board votes to dredge channel",
            TEASER,
            f"Board votes to dredge channel\n\n{WALL}",
            False,
        ),
        ("Dredging", f"{ARTICLE} {ARTICLE}", f"{TEASER} Log in.", False),
    ],
    ids=range(7),
)
def test_only_the_entrys_own_article_replaces_its_text(site, title, teaser, page, is_taken):
    feed = site.add("/feed", rss(entry(teaser, site.add("/a", page.encode()), title)))
    assert sumfw.read(feed, full_text=True)[0].text == (page if is_taken else teaser)


def test_one_page_for_several_entries_is_the_article_only_of_those_that_it_tells(site):
    entries = [("It held.", WALL), ("It fell.", WALL), (TEASER, ARTICLE), (TEASER, ARTICLE)]
    items = (entry(own, site.add(f"/{n}", page.encode())) for n, (own, page) in enumerate(entries))
    documents = sumfw.read(site.add("/feed", rss(*items)), full_text=True)
    assert [document.text for document in documents] == ["It held.", "It fell.", ARTICLE, ARTICLE]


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
    [entry] = sumfw.read(site.add("/b", rss(f"<title>{'&e;' * 1000}</title>", prologue=prologue)))
    assert entry.text == "&e;" * 1000


def test_a_short_entity_is_spelled_out(site):
    prologue = '<!DOCTYPE rss [<!ENTITY port "Caf&#233; &amp; Quay">]>'
    [entry] = sumfw.read(site.add("/a", rss("<title>At &port;</title>", prologue=prologue)))
    assert entry.text == "At Café & Quay"
