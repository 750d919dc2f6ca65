"""`digest` and `follow --digest`."""

import io
import json

import feedparser
import pytest

import sumfw
from support import cli, shared

DAM = "Water is seeping through the Harrow dam, and engineers have begun to drain its reservoir."
DAM_AGAIN = (
    "Engineers have begun to drain the reservoir, as water is seeping through the Harrow dam."
)
DAM_LATER = "Helicopters dropped gravel on the Harrow dam, and its reservoir fell by two metres."
CUP = "Rovers won the cup final by three goals on Saturday."
TAX = "Parliament voted to double the tax on sugary drinks."
COMET = "Astronomers found a bright comet beyond Neptune."


def article(text, host="a", title=None):
    title = title or " ".join(text.split()[:5])
    return sumfw.Document(text, f"{host}/{title}", title, url=f"https://www.{host}.example/{title}")


def stories(digest):
    return [[document.text for document in story.documents] for story in digest.summaries]


def test_more_outlets_come_first_and_every_article_is_listed():
    cup = [article(CUP, title=f"Rovers win the cup {n}") for n in range(3)]
    digest = sumfw.digest([article(TAX), *cup, article(DAM), article(DAM, "b")])
    assert stories(digest) == [[DAM, DAM], [CUP] * 3, [TAX]]
    first = digest.to_dict()["summaries"][0]
    assert (first["title"], first["text"]) == ("Water is seeping through the", DAM)
    assert (first["outlets"], first["continuing"]) == (["a.example", "b.example"], False)
    assert [each["id"] for each in first["sources"] + first["headlines"]] == first["documents"]
    assert first["pipeline"]["words"] == 50


def test_a_story_carries_on_with_only_what_is_new():
    story = sumfw.Story("s")
    story.digest([article(DAM), article(CUP)])
    (quiet,) = story.digest(article(DAM_AGAIN, "b")).summaries
    assert (quiet.continuing, quiet.text) == (True, "")
    dam, tax = story.digest([article(f"{DAM} {DAM_LATER}", title="Gravel"), article(TAX)]).summaries
    assert (dam.continuing, dam.text, tax.continuing, tax.text) == (True, DAM_LATER, False, TAX)
    assert story.digest(article(TAX)).summaries == ()
    assert [each.title for each in story.log().summaries][-2:] == [dam.title, tax.title]


def test_a_digest_is_one_update_for_more_and_undo():
    story = sumfw.Story("s", sentences=1)
    morning = [
        article(f"{DAM} {DAM_LATER}"),
        article(f"{CUP} The Rovers captain wept."),
        article(TAX),
    ]
    first = story.digest(morning)
    rest = story.more()
    assert [each.title for each in rest.summaries] == [each.title for each in first.summaries[:2]]
    assert sum(len(each.sentences) for each in (*first.summaries, *rest.summaries)) == 5
    assert story.more().reason.startswith("nothing more")
    assert sumfw.Story.stored()[0].updates == 2
    assert [len(story.undo().summaries) for _ in range(2)] == [2, 3]
    assert story.digest(morning, peek=True) == story.digest(morning) == first


def test_each_article_is_summarized_in_its_own_language():
    french = "Le barrage de Harrow fuit, et les ingénieurs ont commencé à vider le lac ce matin."
    digest = sumfw.digest([article(DAM), article(french)], language="auto")
    assert [each.text for each in digest.summaries] == [DAM, french]
    assert sumfw.summarize(french, language="auto").pipeline["language"] == "fr"


def test_the_grouper_can_be_replaced():
    class Together:
        def group(self, documents, stories, language):
            return [0] * len(documents)

    assert stories(sumfw.digest([DAM, CUP], grouper=Together())) == [[DAM, CUP]]


@pytest.fixture
def inbox(tmp_path):
    def write(*texts):
        (tmp_path / "in.jsonl").write_text("\n".join(json.dumps({"text": t}) for t in texts))
        return tmp_path / "in.jsonl"

    return write


def test_plain_follow_suggests_a_digest_for_a_mixed_batch(inbox):
    assert "4 stories, and --digest" in cli("follow", "s", inbox(DAM, CUP, TAX, COMET)).stderr
    assert "--digest" not in cli("follow", "t", inbox(DAM, DAM_AGAIN, DAM_LATER, CUP)).stderr


def test_from_cron(inbox):
    first = cli("follow", "s", inbox(DAM, CUP), "--digest", "--quiet", "--exit-code")
    assert (first.exit_code, first.stderr, CUP in first.stdout) == (0, "", True)
    for texts in (DAM, CUP), (DAM, CUP, DAM_AGAIN):
        inbox(*texts)
        again = cli("follow", "s", "--quiet", "--exit-code")
        assert (again.exit_code, again.stderr) == (3, "")
    inbox(TAX, COMET)
    assert (
        len(json.loads(cli("follow", "s", "--peek", "--format", "json").stdout)["summaries"]) == 2
    )
    plain = json.loads(cli("follow", "s", "--no-digest", "--format", "json").stdout)
    assert (plain["pipeline"]["words"], sumfw.Story("s").options) == (100, {})
    assert "error" in cli("follow", "s", "absent.txt", "--quiet").stderr


def test_a_real_stream_loses_no_article_and_its_thread_continues():
    news = sorted(sumfw.read(shared("corpora/wikinews-2020.csv")), key=lambda each: each.date)[:60]
    story = sumfw.Story(ranker="lead", selector="top")
    told = [s for n in range(0, 60, 10) for s in story.digest(news[n : n + 10]).summaries]
    assert sorted(d.id for each in told for d in each.documents) == sorted(d.id for d in news)
    assert any(each.continuing and "COVID" in each.title for each in told)


@pytest.fixture
def second_morning():
    story = sumfw.Story("news")
    story.digest(article(DAM))
    hostile = "A <script>alert(1)</script> tag ]]> & an escape \x1b[2J\uffff were found."
    cup = [article(CUP, host, "Rovers win the cup") for host in "ab"]
    return story, story.digest([article(DAM_AGAIN, "b"), *cup, article(hostile)])


def written(format, result):
    sumfw.create("writer", format).write(result, out := io.StringIO())
    return out.getvalue()


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_story_is_written_with_its_headline_outlets_and_links(second_morning, format):
    page = written(format, second_morning[1])
    assert (page.count("Rovers win the cup"), CUP in page) == (1, True)
    assert "2 articles; a.example, b.example" in page
    assert all(f"https://www.{host}.example/Rovers" in page for host in "ab")
    assert "ontinuing; no sentence is clearly news" in page
    assert format == "html" or page.count("Engineers") == 1


def test_a_feed_reader_gets_each_story_once(second_morning):
    story, digest = second_morning
    today, past = (feedparser.parse(written("atom", each)) for each in (digest, story.log()))
    assert (today.bozo, today.version, today.feed.title) == (False, "atom10", "news")
    cup, hostile = today.entries
    assert (cup.title, CUP in cup.content[0].value) == ("Rovers win the cup", True)
    assert cup.link.startswith("https://www.a.example/")
    assert "&lt;script&gt;" in hostile.content[0].value
    assert [entry.id for entry in past.entries[1:]] == [cup.id, hostile.id]
