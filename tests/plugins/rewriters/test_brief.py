"""The preset, through the commands and the writers."""

import json

import pytest

import sumfw
from support import cli

SOURCE = "The old bridge of 10 metres (33 feet) fell into the river on Tuesday."
SHOWN = "The old bridge of 10 metres fell into the river on Tuesday [4 March]."
LATER = "Ann Lee reopened the ferry across the river yesterday."


@pytest.fixture
def article(tmp_path):
    path = tmp_path / "2025-03-06-bridge.txt"
    path.write_text(f"Bridge falls\n\n{SOURCE} {LATER}")
    return path


@pytest.mark.parametrize("command", ["run", "timeline", "digest"])
@pytest.mark.parametrize("format", ["text", "markdown", "html", "atom", "json"])
def test_every_writer_shows_the_form(article, command, format):
    out = cli(
        command, article, "--config", "brief", "--format", format, "--orderer", "score"
    ).stdout
    assert SHOWN in out.replace("\\", "")
    assert ("33 feet" in out) == (format in ("html", "json"))


@pytest.mark.parametrize("limit", [["--words", 50], ["--all"]])
def test_the_page_shows_what_was_cut_and_added(article, limit):
    page = cli("run", article, "--config", "brief", "--format", "html", *limit).stdout
    assert "metres <del>(33 feet)</del> fell" in page
    assert "Tuesday <ins>[4 March]</ins>." in page


def test_flags_and_options_replace_the_presets(article):
    def shown(*flags):
        return cli("run", article, "--config", "brief", *flags).stdout

    assert SOURCE in shown("--rewriter", "none")
    assert SOURCE.replace("Tuesday", "Tuesday [4 March]") in shown("--rewriter", "dates")
    found = json.loads(shown("--set", "rewriters.trim.clauses=false", "--format", "json"))
    assert found["pipeline"]["rewriters"][0] == {"name": "trim", "clauses": False, "day": False}
    assert sumfw.Pipeline(found["pipeline"]).summarize(article).text == found["text"]


def test_a_story_keeps_its_filters_and_remembers_what_it_showed(article):
    first = sumfw.Story("bridge", config="brief", words=15, orderer="score").update(article)
    assert first.pipeline["filters"] == sumfw.Story().peek(article).pipeline["filters"]
    story = sumfw.Story("bridge")
    story.more()
    assert {page.text for page in story.log().summaries} == {
        SHOWN,
        "Ann Lee reopened the ferry across the river yesterday [5 March].",
    }
    assert not story.more().sentences


def test_a_page_of_held_back_sentences_keeps_the_limit_with_its_dates():
    class Doubt:
        def screen(self, context):
            return sumfw.Screening(dict.fromkeys(context.new, sumfw.Exclusion("doubtful")))

    story = sumfw.Story(config="brief", filters=[Doubt()], words=8)
    story.update(
        sumfw.Document("The bridge fell yesterday. A ferry sank today.", date="2025-03-06")
    )
    assert [story.more().words for _ in range(3)] == [6, 6, 0]


def test_a_row_of_a_table_is_left_whole(tmp_path):
    (path := tmp_path / "a.md").write_text("| Plan | Price |\n|---|---|\n| Basic | 5 (a month) |\n")
    (pick,) = sumfw.summarize(path, config="brief", filters=[]).sentences
    assert "(a month)" in pick.wording


def test_a_lead_that_is_rewritten_is_still_the_lead():
    body = "Engineers said the bridge was old. Boats now avoid the river. Nobody was hurt."
    article = sumfw.Document(f"{SOURCE} {body}", title="Bridge falls", date="2025-03-06")
    assert sumfw.summarize(article, config="brief", sentences=1).text == SHOWN
