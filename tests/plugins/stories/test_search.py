"""Search of what a story has seen."""

import datetime
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from sumfw_plugins.stories.follow.past import FOUND
from sumfw_plugins.stories.storage import database
from support import cli, texts

ARTICLES = [
    sumfw.Document("The dam leaks. Crews mend the road.", "a", date="2025-03-01"),
    sumfw.Document("Two dams leaked at night. The Who sang.", "b", date="2025-03-03"),
    sumfw.Document("A leak in the dam grew. The dam leaks.", "c", date="2025-03-02"),
]


def found(text, documents=ARTICLES, **settings):
    story = sumfw.Story("flood", **settings)
    for document in documents:
        story.update([document])
    return story.search(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Leaking DAM", ["Two dams leaked at night.", "A leak in the dam grew.", "The dam leaks."]),
        ('"dam leaks"', ["The dam leaks."]),
        ("the who", ["The Who sang."]),
        ("dam road", []),
        ("'; DROP TABLE %", []),
    ],
)
def test_each_sentence_with_all_the_words_comes_once_and_newest_first(text, expected):
    summary = found(text)
    assert [pick.text for pick in summary.sentences] == expected
    assert bool(summary.reason) == (not expected)


@pytest.mark.parametrize(
    ("language", "written", "typed"),
    [
        ("en", "Dvořák was played in Łódź and Tromsø.", "dvorak lodz tromso"),
        ("en", "The cafe opens in May.", "café"),
        ("fr", "La réunion a été fermée au cœur de Paris.", '"ete fermee" coeur reunions'),
        ("de", "Die Häuser an der Straße stehen leer.", "hauser strasse"),
        ("es", "La elección terminó ayer.", "eleccion termino"),
        ("tr", "Işık İstanbul'da söndü.", "isik sondu"),
        ("vi", "Đà Nẵng có mưa lớn.", "da nang"),
        ("el", "Η Αθήνα έχει ζέστη.", "αθηνα"),
        ("ru", "Ёлка стоит в зале.", "елка"),
    ],
)
def test_accents_are_ignored(language, written, typed):
    assert found(typed, [written], language=language).text == written


def test_a_vowel_sign_is_no_accent():
    assert found("कुल", ["कल बारिश हुई।"], language="hi").text == ""


def test_a_story_in_many_languages_is_searched_by_its_words():
    german = sumfw.Document("Die Häuser an der Brücke sind seit gestern nicht mehr bewohnbar.")
    assert found("Häuser", [german], language="auto").text == german.text


def test_a_document_with_no_date_has_the_day_on_which_it_was_read():
    (pick,) = found("dam", ["The dam held."]).sentences
    assert abs(pick.document.date - datetime.date.today()).days <= 1


def test_what_is_past_the_limit_is_counted():
    text = " ".join(f"Gate {number} is shut." for number in range(FOUND + 3))
    assert found("gate", [text]).tally == {"shown": FOUND, "more": 3}
    assert len(found("gate", [], all=True).sentences) == FOUND + 3


def test_a_search_needs_a_word():
    with pytest.raises(sumfw.UserError, match="no word"):
        found("?!")


@given(texts(1), st.sets(st.sampled_from(["dam", "road", "town", "rain"]), min_size=1, max_size=2))
def test_a_search_finds_each_line_with_all_the_words(documents, words):
    settings = {"preprocessor": "lines"}
    database.locate_file("flood").unlink(missing_ok=True)
    lines = {line for text in documents for line in text.splitlines() if words <= {*line.split()}}
    summary = found(" ".join(words), ["\n".join(documents)], **settings)
    assert sorted(pick.text for pick in summary.sentences) == sorted(lines)


GATES = " ".join(f"Gate {number} is shut." for number in range(10, 30))


@pytest.mark.parametrize(("format", "limit"), [("json", 60), ("cited", 200)])
def test_a_search_keeps_to_a_limit_in_characters(format, limit):
    sumfw.Story("s").update(GATES)
    out = cli("follow", "s", "--search", "gate", "--characters", limit, "--format", format).stdout
    text = json.loads(out)["text"] if format == "json" else out
    assert ("Gate 11" in text, len(text) <= limit) == (True, True)


def test_the_command_says_how_many_matches_it_left_out():
    sumfw.Story("s").update(GATES)
    assert "17 more found" in cli("follow", "s", "--search", "gate", "--characters", 60).stderr


def test_a_match_that_cannot_fit_is_not_called_absent():
    sumfw.Story("s").update(GATES)
    summary = sumfw.Story("s", characters=5).search("gate")
    assert (summary.reason.startswith("no match fits"), summary.tally["more"]) == (True, 20)


def test_the_log_is_whole_whatever_limit_the_story_remembers():
    for text in "Rovers won the cup final.", "The dam leaks badly.", "A comet passed Neptune.":
        sumfw.Story("s", characters=60).update(text)
    out = cli("follow", "s", "--log", "--format", "cited").stdout
    assert ("Rovers" in out, "comet" in out) == (True, True)


def test_cited_output_fits_its_limit_however_long_the_path_that_was_given(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / ("reports-" * 9)).mkdir()
    (folder / "gates.txt").write_text(GATES)
    for flags in [folder.name], ["--more"], ["--search", "gate"]:
        out = cli("follow", "s", *flags, "--characters", 150, "--format", "cited").stdout
        assert ("Gate" in out, len(out) <= 150) == (True, True)
