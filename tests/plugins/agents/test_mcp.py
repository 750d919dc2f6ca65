"""`sumfw mcp`, through the SDK's own client."""

import asyncio
import io
import os
import re
import socket
import sys
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

import sumfw
from helpers.site import entry, opml, rss
from sumfw_plugins.agents.access import Access
from sumfw_plugins.agents.server import CHARACTERS, make_server
from sumfw_plugins.readers.http import connections
from support import STORY, cli

DAM = "The old dam held through the night."
ROAD = "The coast road is now shut to all traffic."
SECRET = "The vault opens with the word swordfish."
ARTICLES = [document.text for document in sumfw.read(STORY)]


class Refused(Exception):
    pass


async def ask(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    [content] = result.content
    if result.is_error:
        raise Refused(content.text)
    return content.text


def serve(*folders, urls=False):
    """A function that calls a tool of a server in this process."""
    server = make_server(Access(tuple(folder.resolve() for folder in folders), urls))

    async def connect(tool, arguments):
        async with Client(server) as client:
            return await asyncio.gather(ask(client, tool, **arguments), return_exceptions=True)

    def call(tool, **arguments):
        [answer] = asyncio.run(connect(tool, arguments))
        if isinstance(answer, Exception):
            raise answer
        return answer

    return call


def launch(*flags):
    """A client of the real command."""
    arguments = ["-m", "sumfw", "mcp", *map(str, flags)]
    return Client(StdioServerParameters(command=sys.executable, args=arguments, env={**os.environ}))


def sentences_of(text):
    return re.findall(r"(?m)^(.+) \[\d+\]$", text)


@pytest.fixture
def call():
    return serve()


@pytest.fixture
def folder(tmp_path):
    """An allowed folder. Beside it is a secret, in a folder whose name starts alike."""
    for name, file, text in ("open", "dam.txt", DAM), ("open-not", "vault.txt", SECRET):
        (tmp_path / name).mkdir()
        (tmp_path / name / file).write_text(text)
    return tmp_path / "open"


@pytest.fixture
def secret(folder):
    return folder.with_name("open-not") / "vault.txt"


@pytest.fixture
def internet(site, monkeypatch):
    """`news.example` is public and other names are private. All connections go to `site`."""
    resolve, connect = socket.getaddrinfo, connections.create_connection

    def look_up(host, *more):
        address = {"news.example": "1.2.3.4", "intranet.example": "10.0.0.1"}.get(host)
        return [(0, 0, 0, "", (address, 0))] if address else resolve("127.0.0.1", *more)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(
        connections, "create_connection", lambda _, *a, **k: connect(site.server_address, *a, **k)
    )
    return site


def test_the_command_keeps_its_own_stories_across_restarts(folder):
    sumfw.Story("flood").update(DAM)
    sumfw.Story("diary").update(SECRET)

    async def first():
        async with launch("--allow", folder) as client:
            with pytest.raises(Refused, match="choices: none"):
                await ask(client, "search", story="diary", text="vault")
            # Nothing is loaded yet, so these also import the components side by side.
            calls = [ask(client, "whats_new", story="flood", sources=["dam.txt"]) for _ in range(3)]
            calls += [ask(client, "summarize", texts=[ROAD]), ask(client, "diff", old=DAM, new="")]
            return await asyncio.gather(*calls)

    async def second():
        async with launch() as client:
            return await ask(client, "whats_new", story="flood", texts=[f"{DAM} {ROAD}"])

    assert sorted(map(sentences_of, asyncio.run(first())[:4])) == [[], [], [ROAD], [DAM]]
    (folder / "dam.txt").write_text(SECRET)  # The second server may not read it again.
    assert sentences_of(asyncio.run(second())) == [ROAD]
    assert [story.name for story in sumfw.Story.stored()] == ["diary", "flood"]
    assert sumfw.Story("flood").update(ROAD).text == ROAD


def test_the_command_refuses_a_folder_that_is_not_there(tmp_path):
    result = cli("mcp", "--allow", tmp_path / "absent")
    assert (result.exit_code, result.stdout) == (2, "")


def test_the_tools_and_their_arguments(folder):
    tools = asyncio.run(make_server(Access((folder,))).list_tools())
    assert {tool.name: " ".join(tool.input_schema["properties"]) for tool in tools} == {
        "whats_new": "story texts sources query words",
        "more": "story words",
        "search": "story text",
        "summarize": "texts sources read query words",
        "diff": "old new",
    }
    assert str(folder) in tools[0].description
    assert [t.name for t in tools if not t.annotations.read_only_hint] == ["whats_new", "more"]


def test_a_summary_is_that_of_the_python_call(call):
    options = {"read": ARTICLES[:5], "query": "dam repairs", "words": 60}
    summary = sumfw.summarize(ARTICLES[5:], **options)
    sumfw.create("writer", "cited").write(summary, cited := io.StringIO())
    assert call("summarize", texts=ARTICLES[5:], **options) == cited.getvalue().strip()


def test_pages_go_on_until_nothing_waits(call):
    pages = [call("whats_new", story="flood", texts=ARTICLES[:2], words=40)]
    while "`more`" in pages[-1]:
        pages.append(call("more", story="flood"))
    told = [sentence for page in pages for sentence in sentences_of(page)]
    assert len(pages) > 2
    assert len(told) == len(set(told))
    assert call("more", story="flood").startswith("nothing more")


def test_search_finds_what_was_not_shown(call):
    assert len(sentences_of(call("whats_new", story="s", texts=[DAM, ROAD], words=9))) == 1
    for word, sentence in ("dams", DAM), ("roads", ROAD):
        assert sentences_of(call("search", story="s", text=word)) == [sentence]


def test_a_query_holds_for_its_own_call(call):
    call("whats_new", story="s", texts=ARTICLES[:3], query="flood dam")
    bakery = "The bakery now sells rye bread. Its ovens were replaced in spring."
    assert "rye bread" in call("whats_new", story="s", texts=[bakery])


def test_a_state_that_returns_is_news_each_time(call):
    states = [f"The build is {state}." for state in ("passing", "failing", "passing", "passing")]
    told = [call("whats_new", story="ci", texts=[state]) for state in states]
    assert [text.startswith(state) for text, state in zip(told, states, strict=True)] == [
        *[True] * 3,
        False,
    ]


def test_a_file_that_is_passed_again_gives_its_edits(folder):
    call, terms = serve(folder), folder / "terms.md"
    terms.write_text("# Terms\n\nThe fee is $10 a month.\n\nRefunds take a week.")
    call("whats_new", story="s", sources=["terms.md"])
    terms.write_text("# Terms\n\nThe fee is $10 a month.")
    [line] = sentences_of(call("whats_new", story="s", sources=[str(terms)]))
    assert re.fullmatch("Removed.*Refunds take a week.", line)


def test_no_remark_names_a_flag_but_a_source_may(call):
    flag = "Builds are slow; pass --all to rebuild every target."
    assert flag in call("summarize", texts=[flag])
    call("whats_new", story="s", texts=["The storm has closed the coast road to all traffic."])
    remarks = [
        call("summarize", texts=[DAM], words=2),
        call("whats_new", story="s", texts=["The coast road was closed to traffic by the storm."]),
        call("whats_new", story="t", texts=[DAM, ROAD], words=2),
        call("diff", old="The colour of the dam is grey.", new="The color of the dam is grey."),
    ]
    causes = ["2 words", "`more`", "2 words", "1 minor edit"]
    for remark, expected in zip(remarks, causes, strict=True):
        assert expected in remark
        assert "--" not in remark


def test_no_error_advises_a_flag(tmp_path):
    (table := tmp_path / "news.csv").write_text(f"date,text\nlast week,{DAM}\n")
    with pytest.raises(Refused, match="is not a date") as error:
        serve(tmp_path)("summarize", sources=[str(table)])
    assert "--" not in str(error.value)


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("whats_new", {"story": "s"}, "as `texts` or as `sources`"),
        ("whats_new", {"story": " ", "texts": [DAM]}, "not blank"),
        ("summarize", {"text": DAM}, "as `texts`"),
        ("summarize", {"texts": DAM}, "texts\n.*valid list"),
        ("summarize", {"texts": [DAM], "words": 0}, "words\n.*greater than"),
        ("summarize", {"texts": ["a" * CHARACTERS], "read": [DAM]}, "split it"),
        ("whats_new", {"story": "s", "texts": ["a " * CHARACTERS]}, "split it"),
        ("diff", {"old": DAM, "new": "a " * CHARACTERS}, "split it"),
        ("summarize", {"sources": ["~\0"]}, "sources.0\n.*pattern"),
        ("more", {"story": "flod"}, r"did you mean 'flood'\? \(choices: flood\)[^-]*$"),
        ("search", {"story": "flood", "text": "?"}, "no word"),
        ("forget", {"story": "flood"}, "Unknown tool"),
    ],
)
def test_a_bad_call_is_explained_and_the_server_lives_on(tool, arguments, message):
    async def run():
        async with Client(make_server(Access())) as client:
            await ask(client, "whats_new", story="flood", texts=[DAM])
            with pytest.raises(Refused, match=message):
                await ask(client, tool, **arguments)
            return await ask(client, "whats_new", story="flood", texts=[DAM, ROAD])

    assert sentences_of(asyncio.run(run())) == [ROAD]


def test_concurrent_calls_tell_each_story_each_sentence_once():
    async def run():
        async with Client(make_server(Access())) as client:
            calls = [ask(client, "whats_new", story=s, texts=[DAM, ROAD]) for s in "ab" * 6]
            return await asyncio.gather(*calls)

    answers = asyncio.run(run())
    for own in answers[::2], answers[1::2]:
        assert sorted(sentences_of("\n".join(own))) == [ROAD, DAM]


def test_by_default_it_reads_no_place(call, folder, site):
    for source in folder / "dam.txt", "open/dam.txt", ".", "-", site.add("/a", DAM.encode()):
        with pytest.raises(Refused, match="reads no files or URLs"):
            call("summarize", sources=[str(source)])
    assert not site.asked


def test_a_text_that_names_a_file_does_not_reveal_whether_it_exists(call, secret):
    assert "Note" not in call("summarize", texts=[str(secret)], read=[str(secret.parent)])


def test_no_path_leads_out_of_an_allowed_folder(folder, secret):
    (folder / "link.txt").symlink_to(secret)
    (folder / "door").symlink_to(secret.parent)
    os.mkfifo(folder / "pipe")
    ways = [secret, secret.as_uri(), "../open-not/vault.txt", folder / "door" / ".." / "open-not"]
    ways += ["link.txt", "door", "door/vault.txt", "pipe", "-", "absent.txt", "a" * 4_000, "~"]
    call = serve(folder)
    for way in ways:
        with pytest.raises(Refused, match=f"not allowed.*{re.escape(str(folder))}"):
            call("summarize", sources=["dam.txt", str(way)])


def test_a_folder_is_read_without_what_its_links_and_lists_lead_out_to(folder, secret, site):
    (folder / "link.txt").symlink_to(secret)
    (folder / "door").symlink_to(secret.parent)
    (folder / "alias.txt").symlink_to(folder / "dam.txt")
    secret.with_suffix(".rss").write_bytes(feed := rss(entry(SECRET)))
    (folder / "feeds.opml").write_bytes(opml("../open-not/vault.rss", "own.rss"))
    (folder / "own.rss").write_bytes(rss(entry(ROAD)))
    (folder / "more.urls").write_text(site.add("/feed", feed))
    for tool, story in ("summarize", {}), ("whats_new", {"story": "s"}):
        text = serve(folder)(tool, sources=[str(folder)], **story)
        assert sorted(sentences_of(text)) == [ROAD, DAM]
        assert text.count("Note: passed over") == 4
        assert "vault.txt" not in text
    assert not site.asked


def test_a_story_that_was_given_sources_elsewhere_does_not_read_them(call, secret):
    sumfw.Story("s").update(secret)
    with pytest.raises(Refused, match="another name"):
        call("whats_new", story="s", texts=[DAM])


def test_a_public_url_is_read_and_one_that_fails_is_noted(internet):
    internet.add("/a", DAM.encode())
    text = serve(urls=True)("summarize", sources=[f"http://news.example/{path}" for path in "ab"])
    assert sentences_of(text) == [DAM]
    assert re.search(r"Note: passed over http://news.example/b: .*404", text)


def test_no_url_leads_to_a_private_address_or_a_file(internet, folder):
    inside, loopback = "http://intranet.example/vault", internet.add("/vault", SECRET.encode())
    internet.add("/moved", status=302, Location=inside)
    internet.add("/list", opml(inside, (folder / "dam.txt").as_uri()))
    Path(folder, "more.urls").write_text(f"{inside}\n{loopback}")
    call = serve(folder, urls=True)
    for way in (
        inside,
        loopback,
        "http://news.example/moved",
        "http://news.example/list",
        "more.urls",
    ):
        with pytest.raises(Refused, match="private network"):
            call("whats_new", story="s", sources=[way])
    assert internet.asked == ["/moved", "/list"]
