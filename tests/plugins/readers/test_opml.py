import json

import pytest

import sumfw
from helpers.site import entry, opml, rss


def texts(*locations):
    return [document.text for document in sumfw.read(*locations)]


@pytest.mark.parametrize("name", ["feeds.opml", "feeds.xml", "feeds"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_the_feeds_of_nested_folders_are_read_once_in_their_order(site, tmp_path, name, encoding):
    a, b = site.add("/a?x=1&copy=2", rss(entry("It held."))), site.add("/b", rss(entry("It fell.")))
    (tmp_path / name).write_text(
        f"""<?xml version="1.0"?><opml><head><title>Mine</title></head><body>
        <outline text="Dams & quays"><outline text="North"><outline xmlUrl="{a}"/></outline>
        <outline XMLURL=" feed:{b} " htmlUrl="{b}/home"></outline></outline>
        <outline xmlUrl="{a.replace("&", "&amp;")}"/></body></opml>""",
        encoding,
    )
    assert texts(name) == ["It held.", "It fell."]
    assert len(site.asked) == 2


def test_what_is_not_a_feed_is_a_warning(site, tmp_path, caplog):
    json_feed = {"version": "https://jsonfeed.org/version/1", "items": [{"content_text": "Dry."}]}
    bad = [
        site.add("/page", b"<html><p>We will be back soon.</p></html>"),
        site.add("/json", b'{"message": "We will be back soon."}'),
        site.add("/dead", status=404),
        "http://[",
        "gone.xml",
        "a%00.xml",
        "feeds.txt",
    ]
    (tmp_path / "feeds.txt").write_text("A private note.")
    (tmp_path / "a.opml").write_bytes(opml(*bad, site.add("/a", json.dumps(json_feed).encode())))
    assert texts("a.opml") == ["Dry."]
    assert len(caplog.messages) == len(bad)
    (tmp_path / "a.opml").write_bytes(opml(*bad))
    with pytest.raises(sumfw.UserError, match="a web page in place of the feed"):
        sumfw.read("a.opml")


def test_only_a_local_list_leads_to_local_feeds(site, tmp_path):
    (local := tmp_path / "my feed.xml").write_bytes(rss(entry("Local.")))
    listed = opml(local.name, local, local.as_uri(), site.add("/a", rss(entry("Remote."))))
    (tmp_path / "a.opml").write_bytes(listed)
    assert texts("a.opml") == ["Local.", "Remote."]
    assert texts(site.add("/list", listed)) == ["Remote."]


def test_a_list_without_feeds_is_an_error(tmp_path):
    (tmp_path / "a.opml").write_bytes(opml())
    with pytest.raises(sumfw.UserError, match="lists no feed"):
        sumfw.read(tmp_path / "a.opml")


@pytest.mark.parametrize(
    "attribute",
    [
        'description="By <a href="https://port.example/">the port</a> and <br/> its pilots"',
        'text="The "Port" > all"',
        "text='Bo's port'",
        'text="Port',
    ],
)
def test_no_feed_is_lost_to_the_markup_beside_it(tmp_path, attribute):
    for name in "ab":
        (tmp_path / f"{name}.xml").write_bytes(rss(entry(f"Feed {name}.")))
    outlines = f'<outline {attribute} xmlUrl="a.xml"/><outline xmlUrl=b.xml {attribute}/>'
    (tmp_path / "a.opml").write_text(f"<opml><body>{outlines}</body></opml>")
    assert texts(tmp_path / "a.opml") == ["Feed a.", "Feed b."]


def test_comments_are_passed_over_and_included_lists_are_read(site, tmp_path, caplog):
    on, other, off = (site.add(f"/{n}", rss(entry(f"{n}."))) for n in ("On", "Other", "Off"))
    (tmp_path / "b.opml").write_text(
        f'<opml><outline type="include" url="a.opml"/><outline type="rss" url="{on}"/></opml>'
    )
    (tmp_path / "a.opml").write_text(
        f"""<opml><body><!-- <outline xmlUrl="{off}"/> -->
        <outline isComment="true" xmlUrl="{off}"/>
        <outline isComment="true"><outline><outline xmlUrl="{off}"/></outline></outline>
        <outline type="include" url="b.opml" isComment="false"/>
        <outline type="link" url="{site.add("/more.opml", opml(other))}"/>
        <outline type="rss" text="Quay"/></body></opml>"""
    )
    assert texts(tmp_path / "a.opml") == ["On.", "Other."]
    assert [each.rpartition("a.opml: ")[2] for each in caplog.messages] == [
        "passed over Quay: it has no http or https address"
    ]
