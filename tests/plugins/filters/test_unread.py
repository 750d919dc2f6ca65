import datetime
import json
import re

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from sumfw_plugins.filters.unread.wording import wording
from support import context_of, shared


def status(read, new, language="en"):
    context = context_of(new, read, filters=["unread"], preprocessor="lines", language=language)
    (sentence,) = context.new
    if sentence in context.screening.excluded:
        return "repeat"
    return "changed" if sentence in context.screening.changed else "new"


def dated(day, text):
    return sumfw.Document(text, f"day{day}", date=datetime.date(2025, 3, day))


# All cases here are made up and model-labelled.
REPEATS = [
    ("The pier, built in 1931, will close in May.", "The pier will close in May."),
    (
        "The pier will close in May, the port said.",
        "According to the port, the pier will close in May.",
    ),
    ("The pier will close in May, the port said.", "The pier will close in May, says the port."),
    ("Police said that two men were arrested at the docks.", "Two men were arrested at the docks."),
    ("The pier closed on Monday after a storm damaged it.", "The pier closed on Monday."),
    ("On Monday, the old pier closed to visitors.", "The old pier closed to visitors on Monday."),
    ("The old pier closed to visitors on Monday.", "On Monday the old pier closed to visitors."),
    ("A storm destroyed the historic wooden pier.", "A storm destroyed the pier."),
    ("The ferry didn't sail because of fog.", "The ferry did not sail because of fog."),
    ("The fund holds $1.5 million for repairs.", "The fund holds $1,500,000 for repairs."),
    ("Forty-two boats sank in the gale.", "42 boats sank in the gale."),
    ("Two hundred fifty thousand fans came.", "250,000 fans came."),
    ("Fares rose by 5% last year.", "Fares rose by five per cent last year."),
    ("The U.S. embassy re-opened today.", "The US embassy reopened today."),
    ("“We will rebuild,” the mayor said.", '"We will rebuild", the mayor told reporters.'),
    ("The quay flooded, and the market closed early.", "The market closed early."),
    ("The road is shut to all lorries this week.", "The road is shut to all lorries."),
    ("Ten houses in the lower village were flooded.", "Ten houses were flooded."),
    ("It is so.", "It is so!"),
    ("The pier will close in May, the port said.", "The pier will close in May, the port warned."),
    ("The pier will close in May.", "OSLO (AP) - The pier will close in May."),
    ("The pier will close in May.", "But the pier will close in May."),
    ("The pier closes on Jan. 5 for repairs.", "The pier closes on 5th January for repairs."),
    ("The fund holds $5 million.", "The fund holds $5m."),
    ("Harbour master Anna Berg resigned on Friday.", "Berg resigned on Friday."),
    ("Because of the fog, the ferry was cancelled.", "The ferry was cancelled because of the fog."),
]
CHANGES = [
    ("The ferry is not safe to sail in winter.", "The ferry is safe to sail in winter."),
    ("The ferry can't sail in winter.", "The ferry can sail in winter."),
    ("The ferry is no longer running at night.", "The ferry is running at night."),
    ("The mayor may resign over the affair.", "The mayor will resign over the affair."),
    ("The pier will open in May.", "The pier opened in May."),
    ("The pier will be closed in May.", "The pier closed in May."),
    ("Police denied that the mayor was arrested.", "The mayor was arrested."),
    ("Nobody said the mayor was arrested.", "The mayor was arrested."),
    ("Rescuers fear the crew drowned in the gale.", "The crew drowned in the gale."),
    ("The mayor allegedly took the money.", "The mayor took the money."),
    ("The deputy mayor resigned on Friday.", "The mayor resigned on Friday."),
    ("The mayor's son was arrested on Friday.", "The mayor was arrested on Friday."),
    ("The son of the mayor was arrested on Friday.", "The mayor was arrested on Friday."),
    ("The road is shut to all freight traffic.", "The road is shut to all traffic."),
    ("The town will flood if the dam fails.", "The town will flood."),
    ("The blast killed 12 people and injured 40 people.", "The blast killed 40 people."),
    ("The rate went from 3 to 5 percent.", "The rate went from 5 to 3 percent."),
    ("Flights from Oslo to Riga are cancelled.", "Flights from Riga to Oslo are cancelled."),
    ("Smith said Jones took the money.", "Jones said Smith took the money."),
    ("Jones took the money, Smith said.", "Smith took the money, Jones said."),
    ("The repair will cost $5 million.", "The repair will cost €5 million."),
    ("The repair will cost $5 million.", "The repair will cost $5 billion."),
    ("The repair will cost $1.5 million.", "The repair will cost $15 million."),
    ("The night will be 5 degrees at the coast.", "The night will be -5 degrees at the coast."),
    ("The night will be -5 degrees at the coast.", "The night will be 5 degrees at the coast."),
    ("The home side won the match 2-1.", "The home side won the match 21."),
    ("The winners of Group B play on Sunday.", "The winners of Group A play on Sunday."),
    ("The council voted for the new pier.", "The council voted against the new pier."),
    ("He will lead the inquiry into the sinking.", "She will lead the inquiry into the sinking."),
    ("The toll rose to 12.", "The toll rose to 40."),
    ("The port reported 12 berths.", "The port added 12 berths."),
    ("The council announced the new chief.", "The council confirmed the new chief."),
    ("South Korea signed the treaty on Monday.", "Korea signed the treaty on Monday."),
    ("The gale harmed a few boats.", "The gale harmed few boats."),
    ("Anna Berg will lead the port.", "Karl Moen will lead the port."),
    ("The old mayor had cancer.", "The old mayor has cancer."),
    ("The mayor refused to resign.", "The mayor resigned."),
    (
        "The death toll from the gale rose to 12 on Monday, officials said.",
        "The death toll from the gale has climbed to 40, police said on Tuesday.",
    ),
    (
        "The gale sank 12 boats in the outer harbour, the port said.",
        "The gale sank 40 boats in the harbour.",
    ),
    ("The gale sank 12 boats.", "The gale sank 12 boats and a ferry."),
    ("The pier will close in May, the port said.", "The pier will close in May, the port denied."),
]


@pytest.mark.parametrize(("read", "new"), REPEATS)
def test_a_sentence_that_adds_nothing_is_a_repeat(read, new):
    assert status(read, new) == "repeat"


@pytest.mark.parametrize(("read", "new"), CHANGES)
def test_a_near_copy_with_another_fact_is_changed(read, new):
    assert status(read, new) == "changed"


def test_the_recorded_cases():
    cases = map(json.loads, shared("inputs/novelty.jsonl").read_text("utf-8").splitlines())
    assert [case for case in cases if status(case["read"], case["new"]) != case["status"]] == []


@pytest.mark.parametrize(
    ("language", "read", "new", "expected"),
    [
        ("fr", "Le pont est fermé depuis lundi.", "LE PONT EST FERMÉ, depuis lundi !", "repeat"),
        (
            "fr",
            "Le vieux pont ne ferme pas lundi matin.",
            "Le vieux pont ferme lundi matin.",
            "changed",
        ),
        ("fr", "Le pont ferme lundi, sauf en cas de pluie.", "Le pont ferme lundi.", "new"),
        ("de", "Die Brücke ist heute nicht sicher.", "Die Brücke ist heute sicher.", "changed"),
        ("de", "Der Bau kostet 1.500 Euro am Tag.", "Der Bau kostet 1,500 Euro am Tag.", "changed"),
        ("zh", "洪水造成12人死亡。", "洪水造成40人死亡。", "changed"),
        ("zh", "洪水造成12人死亡。", "洪水造成12人死亡。", "repeat"),
        ("zh", "今晚气温降至-5度。", "今晚气温降至5度。", "changed"),
        ("de", "Die Straße ist heute gesperrt.", "DIE STRASSE IST HEUTE GESPERRT.", "repeat"),
        ("hi", "पुल आज नहीं खुला।", "पुल आज खुला।", "changed"),
    ],
)
def test_other_languages_keep_whatever_is_in_doubt(language, read, new, expected):
    assert status(read, new, language) == expected


@given(st.integers(0, 10**12), st.integers(0, 10**12))
def test_a_figure_is_a_repeat_only_if_it_is_equal(a, b):
    found = status(f"The gale sank {a:,} boats in the bay.", f"The gale sank {b} boats in the bay.")
    assert found == ("repeat" if a == b else "changed")


@given(st.text())
def test_any_text_has_a_wording_that_ends_on_a_break(text):
    found = wording(text, "en")
    assert max(found.breaks) == len(found.words)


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


def test_shared_function_words_make_no_change():
    assert (
        status("Q: When did you first go to the port?", "Q: When did you first hear of the gale?")
        == "new"
    )


def test_a_repeat_is_found_among_many_shorter_sentences_with_its_terms():
    read = [f"The pier will not close for {n} days." for n in range(20)]
    read.append("The pier will close, and the old ferry to the islands will stop running too.")
    assert status(read, "The pier will close.") == "repeat"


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


@pytest.mark.parametrize(
    "read",
    [
        "The miners are [presumed ]dead after the blast.",
        "The fire is [mostly ]contained, officials said.",
        "The fire is [scantly ]contained, officials said.",
        "Spain reached the [quarter-]final on Sunday.",
        "The outbreak reached [New ]Mexico on Monday.",
        "The president[-elect] signed the order on Monday.",
        "The airport is closed[ to private jets].",
        "[Should talks fail, ]the strike will begin on Monday.",
    ],
)
def test_a_cut_that_may_change_the_claim_is_kept(read):
    assert status(re.sub(r"[][]", "", read), re.sub(r"\[.*]", "", read)) != "repeat"


def test_read_articles_planted_among_the_new_are_never_chosen():
    pipeline = sumfw.Pipeline()
    for task in sumfw.read_tasks(shared("corpora/multiling-en-update.jsonl")):
        again = [attrs.evolve(d, id=f"again-{d.id}") for d in task.history]
        summary = pipeline.run(attrs.evolve(task, documents=[*task.documents, *again]))
        read = {sentence.text for sentence in pipeline.analyse(task.history)}
        assert summary.words > 80
        assert not read & {pick.text for pick in summary.sentences}
