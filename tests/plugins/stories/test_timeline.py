import json
from itertools import groupby

import pytest

import sumfw
from sumfw_plugins.stories import DEFAULTS
from support import STORY, cli, shared

FLOOD = "The flood has killed 12 people in the valley."
MATCH = "United won the cup final by three goals on Saturday."


def timeline(*arguments):
    result = cli("timeline", *arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return {summary["id"]: summary for summary in json.loads(result.stdout)["summaries"]}


@pytest.fixture
def dated(tmp_path):
    def write(*records):
        path = tmp_path / "news.json"
        path.write_text(json.dumps([{"date": date, "text": text} for date, text in records]))
        return path

    return write


def test_each_period_equals_a_run_given_what_the_earlier_ones_told():
    found, read = timeline(STORY, "--by", "week", "--words", 60, "--selector", "top"), []
    for week, group in groupby(sumfw.read(STORY), lambda document: f"{document.date:%G-W%V}"):
        read.append(sumfw.summarize(group, read=read, words=60, selector="top", config=DEFAULTS))
        assert found.pop(week)["text"] == read[-1].text != ""
    assert not found


def test_a_period_without_news_on_the_topic_says_so(dated):
    later = FLOOD.replace("12", "40")
    days = (
        ("2020-01-05", FLOOD),
        ("2020-02-05", MATCH),
        ("2020-04-05", FLOOD),
        ("2020-05-05", later),
    )
    found = timeline(dated(*days), "--by", "month", "--query", "flood")
    assert [each["text"] for each in found.values()] == [FLOOD, "", "", "", later]
    assert "topic" in found["2020-02"]["reason"]
    assert found["2020-03"]["reason"] == "no documents"
    assert "already read" in found["2020-04"]["reason"]
    assert found["2020-05"]["sentences"][0]["was"] == FLOOD


def test_a_fact_that_changes_back_is_news_once(dated):
    is_open, closed = (f"The airport is {state} to all flights." for state in ("open", "closed"))
    days = enumerate([is_open, closed, is_open, is_open], 1)
    found = timeline(dated(*((f"2020-01-0{day}", text) for day, text in days)))
    assert [each["text"] for each in found.values()] == [is_open, closed, is_open, ""]


@pytest.mark.parametrize("command", [["timeline"], ["follow", "flood"]])
def test_the_output_may_not_replace_a_source(dated, command):
    path = dated(("2020-01-01", FLOOD))
    before = path.read_text()
    assert cli(*command, path, "--output", path).exit_code == 2
    assert path.read_text() == before


def test_years_of_empty_days_take_one_line(dated):
    text = cli("timeline", dated(("2000-01-01", FLOOD), ("2020-01-01", MATCH))).stdout
    assert "== 2000-01-02 to 2019-12-31 (no documents)" in text
    assert len(text.splitlines()) < 15


def test_a_repeat_is_found_far_back(dated):
    chaff = "\n\n".join(f"Crews cleared road {n} near farm {n + 1} today." for n in range(1500))
    days = enumerate([f"{FLOOD} {MATCH}", chaff, f"{MATCH[:-1]}! {FLOOD.replace('12', '40')}"], 1)
    path = dated(*((f"2020-01-0{day}", text) for day, text in days))
    last = timeline(path, "--ranker", "lead", "--selector", "top")["2020-01-03"]
    assert [each["was"] for each in last["sentences"]] == [FLOOD]


def test_undated_documents_come_last_with_a_warning(dated):
    path = dated((None, MATCH), ("2020-01-01", FLOOD))
    assert list(timeline(path)) == ["2020-01-01", "undated"]
    assert "no date" in cli("timeline", path).stderr


@pytest.mark.parametrize(
    ("dates", "message"), [([None], "needs dates"), (["1020-01-01", "2020-01-01"], "1020-01-01")]
)
def test_missing_or_absurd_dates_are_refused(dated, dates, message):
    result = cli("timeline", dated(*((date, FLOOD) for date in dates)))
    assert result.exit_code == 2
    assert message in result.stderr


def test_one_story_is_drawn_from_a_mixed_stream():
    path = shared("corpora/wikinews-2020.csv")
    found = timeline(path, "--by", "month", "--query", "coronavirus pandemic")
    texts = {document.id: f"{document.title} {document.text}" for document in sumfw.read(path)}
    cited = [texts[source["id"]].lower() for each in found.values() for source in each["sources"]]
    assert len(cited) >= 10
    assert all("coronavirus" in text or "pandemic" in text or "covid" in text for text in cited)


def test_a_new_headline_alone_is_no_news():
    article = sumfw.Document("Click here.", title="Dam holds", date="2025-03-01")
    whole = sumfw.Timeline("Dam", (sumfw.Summary((), headlines=(article,)),))
    assert not whole.has_news
