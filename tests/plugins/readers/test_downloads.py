"""What is sent to a server, and which of its answers count as whole."""

import gzip
import socket
import time
import zlib
from pathlib import Path

import pytest

import sumfw
from helpers.site import Site, entry, opml, rss
from sumfw_plugins.readers.http import connections, servers
from sumfw_plugins.readers.http.connections import is_public
from sumfw_plugins.readers.http.servers import pick_secret_headers

TEXT = "The harbour board will dredge the north channel in May."
BODY = TEXT.encode()
PACKED = [
    ("gzip", gzip.compress(BODY)),
    ("x-gzip", gzip.compress(BODY[:20]) + gzip.compress(BODY[20:])),
    ("deflate", zlib.compress(BODY)),
    ("deflate", zlib.compress(BODY, wbits=-15)),
    ("deflate, GZIP", gzip.compress(zlib.compress(BODY))),
]


@pytest.mark.parametrize(("coding", "packed"), PACKED, ids=range(len(PACKED)))
def test_a_compressed_answer_is_read_whole_or_not_at_all(site, coding, packed):
    assert sumfw.read(site.add("/a", packed + b"\n", Content_Encoding=coding))[0].text == TEXT
    for missing in (1, 8, 20):
        with pytest.raises(sumfw.UserError, match="cut short"):
            sumfw.read(site.add("/a", packed[:-missing], Content_Encoding=coding))


def test_a_long_compressed_answer_is_read_whole(site):
    text = f"{TEXT}\n" * 40_000 + "The end."
    url = site.add("/a", gzip.compress(text.encode()), Content_Encoding="gzip")
    assert sumfw.read(url)[0].text == text


def test_escapes_are_sent_as_they_are_beside_a_bare_percent_sign(site):
    site.add("/caf%C3%A9/5%25?q=caf%C3%A9%20%C3%A9&off=50%25", BODY)
    assert sumfw.read(site.add("/caf%C3%A9/5%?q=caf%C3%A9 é&off=50%"))[0].text == TEXT


def test_interim_replies_are_skipped(site):
    site.interim = [102, 100, 103]
    assert sumfw.read(site.add("/a", BODY))[0].text == TEXT


@pytest.mark.parametrize(
    ("login", "sent"),
    [("ann:p%40ss", "YW5uOnBAc3M="), ("ann:p@ss", "YW5uOnBAc3M="), ("ann", "YW5uOg==")],
)
def test_a_login_follows_a_redirect_only_on_its_own_server(site, login, sent):
    with Site() as other:
        site.add("/b", status=302, Location=other.add("/c", BODY))
        url = site.add("/a", status=302, Location="/b").replace("//", f"//{login}@")
        assert sumfw.read(url)[0].text == TEXT
    assert (site.asked, site.headers["Authorization"]) == (["/a", "/b"], f"Basic {sent}")
    assert other.headers["Authorization"] is None


def test_a_login_may_move_to_https_but_not_from_it():
    def sent(source, url):
        return pick_secret_headers(sumfw.Source(source, b"", "http"), url)

    assert sent("http://ann:x@port.example/", "https://port.example/")
    assert not sent("https://ann:x@port.example/", "http://port.example/")
    assert not sent("https://ann:x@port.example/", "https://www.port.example/")


@pytest.fixture
def proxied(site, monkeypatch):
    """`site` answers for every host, as a proxy. Only the name intranet.example is private."""
    resolve = socket.getaddrinfo

    def made_up(host, port, *more):
        if host == "127.0.0.1":
            return resolve(host, port, *more)
        return [(0, 0, 0, "", ("10.0.0.1" if host == "intranet.example" else "1.2.3.4", 0))]

    monkeypatch.setattr(socket, "getaddrinfo", made_up)
    monkeypatch.setenv("http_proxy", site.add(""))
    monkeypatch.setenv("no_proxy", "none.example")
    return site


def test_the_internet_does_not_lead_to_a_private_network(proxied, caplog):
    inside, outside = "http://intranet.example/a", "http://news.example/a"
    proxied.add(inside, rss(entry(TEXT)))
    for answer in {"status": 302, "Location": inside}, {"body": opml(inside)}:
        proxied.add(outside, **answer)
        with pytest.raises(sumfw.UserError, match="private network"):
            sumfw.read(outside)
    proxied.add(outside, rss(entry("A teaser.", inside)))
    assert sumfw.read(outside, full_text=True)[0].text == "A teaser."
    assert "private network" in caplog.text
    assert inside not in proxied.asked

    Path("mine.opml").write_bytes(opml(inside))
    proxied.add(outside, status=302, Location="http://other.example/a")
    proxied.add("http://other.example/a", BODY)
    assert [each.text for each in sumfw.read("mine.opml", outside)] == [TEXT, TEXT]


@pytest.mark.parametrize(
    ("status", "headers"),
    [(201, {}), (202, {}), (204, {}), (206, {}), (206, {"Content_Range": "bytes 0-54/900"})],
)
def test_a_success_that_is_not_the_whole_page_is_a_failure(site, status, headers):
    with pytest.raises(sumfw.UserError, match=f"{status} .*not with the whole page"):
        sumfw.read(site.add("/a", BODY, status, **headers))


def test_a_range_that_is_the_whole_page_is_read(site):
    assert sumfw.read(site.add("/a", BODY, 206, Content_Range="bytes 0-54/55"))[0].text == TEXT


def test_a_page_that_is_being_prepared_is_waited_for(site):
    site.first["/a"] = 202, {"Retry-After": "0"}, b"Come back soon."
    assert sumfw.read(site.add("/a", BODY))[0].text == TEXT


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (429, {"Retry_After": "600"}),
        (403, {"Retry_After": "600"}),
        (503, {"Retry_After": "4 Mar 2001 07:10:00 GMT", "Date": "4 Mar 2001 07:00:00 GMT"}),
    ],
)
def test_a_server_is_left_alone_for_as_long_as_it_asks(site, monkeypatch, status, headers):
    busy, other = site.add("/a", status=status, **headers), site.add("/b", BODY)
    for url in busy, busy, other:
        with pytest.raises(sumfw.UserError, match=r"asks to wait (59\d|600) s"):
            sumfw.read(url)
        servers._ends.clear()  # As in a new process.
    with Site() as elsewhere:
        assert sumfw.read(elsewhere.add("/a", BODY))
    assert site.asked == ["/a"]
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert sumfw.read(other)[0].text == TEXT


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 :: ::1"  # noqa: SIM905
    " fe80::1%1 fd00::1 fec0::1 ::ffff:100.64.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1::".split(),
)
def test_an_address_that_is_not_public(address):
    assert not is_public(address)


@pytest.fixture
def internet(site, monkeypatch):
    """Made-up names, each with its next answers. Every connection really goes to `site`."""
    resolve, connect = socket.getaddrinfo, connections.create_connection
    site.names, site.reached = {"news.example": ["1.2.3.4"]}, []

    def made_up(host, port, *more):
        if host == "127.0.0.1":
            return resolve(host, port, *more)
        assert port is None, "a connection that was not checked"
        answers = site.names[host]
        return [(0, 0, 0, "", (answers.pop(0) if answers[1:] else answers[0], 0))]

    def diverted(address, *more, **options):
        site.reached.append(address[0])
        return connect(site.server_address, *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", made_up)
    monkeypatch.setattr(connections, "create_connection", diverted)
    return site


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_public_only_refuses_a_private_address_that_was_named(site, scheme):
    url = site.add("/a", BODY)
    assert sumfw.read(url)
    with pytest.raises(sumfw.UserError, match="private network"):
        sumfw.read(url.replace("http", scheme), public_only=True)
    assert site.asked == ["/a"]


def test_public_only_follows_nothing_into_a_private_network(internet, caplog):
    inside, outside = "http://intranet.example/b", "http://news.example/a"
    internet.names["intranet.example"] = ["10.0.0.1"]
    refresh = f'<meta http-equiv=refresh content="0; url={inside}">'.encode()
    for answer in [
        {"status": 302, "Location": inside},
        {"body": opml(inside)},
        {"body": refresh, "Content_Type": "text/html"},
    ]:
        internet.add("/a", **answer)
        with pytest.raises(sumfw.UserError, match="private network"):
            sumfw.read(outside, public_only=True)
    internet.add("/a", rss(entry("A teaser.", inside)))
    assert sumfw.read(outside, full_text=True, public_only=True)[0].text == "A teaser."
    assert "private network" in caplog.text
    assert set(internet.reached) == {"1.2.3.4"}


def test_a_name_that_turns_private_is_not_reached(internet):
    internet.names["news.example"] = ["1.2.3.4", "10.0.0.1"]
    internet.add("/a", status=302, Location="/b")
    with pytest.raises(sumfw.UserError, match="private network"):
        sumfw.read("http://news.example/a", public_only=True)
    assert (internet.reached, internet.asked) == (["1.2.3.4"], ["/a"])


def test_public_only_reads_no_local_file_from_a_url(internet):
    (file := Path("mine.txt").absolute()).write_text(TEXT)
    for answer in {"status": 302, "Location": file.as_uri()}, {"body": opml(file.as_uri())}:
        internet.add("/a", **answer)
        with pytest.raises(sumfw.UserError, match=r"not http|lists no feed"):
            sumfw.read("http://news.example/a", public_only=True)
    with pytest.raises(sumfw.UserError, match="no reader for file"):
        sumfw.read(file.as_uri(), public_only=True)


def test_public_only_trusts_no_proxy(proxied):
    with pytest.raises(sumfw.UserError, match="proxy"):
        sumfw.read("http://news.example/a", public_only=True)
    assert not proxied.asked
