import datetime

import attrs
import pytest

import sumfw
from support import shared


def dated(day, text):
    return sumfw.Document(text, f"day{day}", date=datetime.date(2025, 3, day))


def test_a_change_carries_the_latest_of_many_read_versions():
    read = [dated(day, f"The flood has killed {day} people in the valley.") for day in range(1, 21)]
    summary = sumfw.summarize(dated(21, "The flood has killed 40 people in the valley."), read=read)
    assert summary.sentences[0].was == "The flood has killed 20 people in the valley."


@pytest.mark.parametrize("selector", ["top", "updatesum", "coverage"])
def test_among_new_versions_the_latest_date_wins(selector):
    new = [
        dated(day, f"The flood has killed {day} people in the valley.") for day in range(28, 0, -1)
    ]
    summary = sumfw.summarize(new, selector=selector)
    assert summary.text == "The flood has killed 28 people in the valley."


def test_a_reprint_of_an_old_figure_does_not_hide_the_new_one():
    old, new = (f"The flood has killed {n} people in the valley." for n in (12, 40))
    assert sumfw.summarize([dated(2, new), dated(3, old)], read=dated(1, old)).text == new


def test_an_old_report_that_comes_late_is_no_change():
    old, new = (f"The flood has killed {n} people in the valley." for n in (12, 40))
    (pick,) = sumfw.summarize(dated(1, old), read=dated(2, new)).sentences
    assert pick.was is None


def test_the_read_sentence_that_covers_the_rest_is_found_behind_many_nearer_ones():
    read = [f"Gales wrecked the wooden harbour pier, crew {n} found." for n in range(20)]
    read.append("Ferries are halted.")
    [verdict] = sumfw.compare("Ferries halted as gales wrecked the harbour pier.", read=read)
    assert (verdict.kind, verdict.known, verdict.evidence[1].text) == ("retold", 1, read[-1])


def test_of_undated_figures_the_one_given_last_wins():
    new = [f"The flood has killed {n} people in the valley." for n in (12, 40)]
    assert sumfw.summarize(new).text == new[1]


def test_near_copies_in_one_document_conflict():
    text = " ".join(f"The flood has killed {n} people in the valley." for n in (12, 40))
    assert len(sumfw.summarize(text).sentences) == 1


def test_like_events_in_two_places_are_both_news():
    first = "Three people were hurt in the fire at the port in Oslo on Monday, police said."
    second = "Nine people were hurt in the fire at the port in Riga on Monday, police said."
    assert len(sumfw.summarize([dated(1, first), dated(2, second)]).sentences) == 2


def test_a_fact_that_changes_back():
    is_open, closed = (f"The airport is {state} to all flights." for state in ("open", "closed"))
    days = [dated(1, is_open), dated(2, closed), dated(3, is_open)]
    (pick,) = sumfw.summarize(days[2], read=days[:2]).sentences
    assert (pick.text, pick.was) == (is_open, closed)
    assert sumfw.summarize(days[1:], read=days[0]).text == ""


def test_read_articles_planted_among_the_new_are_never_chosen():
    pipeline = sumfw.Pipeline()
    for task in sumfw.read_tasks(shared("corpora/multiling-en-update.jsonl")):
        again = [attrs.evolve(d, id=f"again-{d.id}") for d in task.history]
        summary = pipeline.run(attrs.evolve(task, documents=[*task.documents, *again]))
        read = {sentence.text for sentence in pipeline.analyse(task.history)}
        assert summary.words > 80
        assert not read & {pick.text for pick in summary.sentences}
