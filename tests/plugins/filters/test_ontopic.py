import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from support import STORY, context_of, shared, texts

FOOTBALL = "Rovers won the cup on Saturday. Fans filled the square. The coach praised the keeper."
ASIDE = (
    "The opera opens its season tonight. Tickets sold out in an hour. The tenor sings the lead."
    " Rehearsals were delayed by the coronavirus pandemic. Critics expect a triumph."
)
NAMING = (
    "The new coronavirus has reached ten countries."
    " Doctors named the coronavirus disease COVID-19 today."
)


def kept(new, query, read=(), **settings):
    context = context_of(new, read, query=query, filters=["ontopic"], **settings)
    return [sentence.text for sentence in context.eligible]


def test_without_a_query_nothing_is_passed_over():
    assert len(kept([FOOTBALL, NAMING], None)) == 5


def test_a_day_without_news_gives_an_empty_summary():
    summary = sumfw.summarize(FOOTBALL, read=NAMING, query="coronavirus", filters=["ontopic"])
    assert not summary.sentences
    assert "off topic" in summary.reason


@pytest.mark.parametrize(
    ("query", "text", "on_topic"),
    [
        ("coronavirus pandemic", NAMING, True),
        ("Haiti", "An earthquake shook the Haitian capital.", True),
        ("port", "Portsmouth votes today.", False),
        ("European Union", "Leaders agreed on the EU budget.", True),
        ("COVID-19", "The bus takes 19 people.", False),
        ("Harrow dam flood", "The flood ruined the wheat harvest.", True),
        ("Harrow dam flood", f"{FOOTBALL} Then they flooded the pitch.", False),
        ("flood", "Flood latest\n\nThe water rose again overnight.", True),
    ],
)
def test_documents(query, text, on_topic):
    assert bool(kept([text, FOOTBALL], query)) == on_topic


def test_a_place_has_other_news_than_the_story():
    read = [document.text for document in sumfw.read(STORY)]
    football = f"Kestwick are champions\n\n{FOOTBALL}"
    harvest = "The flood ruined the wheat harvest."
    assert kept([football, harvest], "Kestwick flood", read=read) == [harvest]


def test_a_query_of_stop_words_hides_nothing():
    assert len(kept(FOOTBALL, "the who")) == 3


def test_an_acronym_is_learnt_from_what_was_read():
    new = "Schools shut as COVID-19 spreads."
    assert kept([new, FOOTBALL], "coronavirus pandemic", read=NAMING) == [new]
    assert kept([new, FOOTBALL], "coronavirus pandemic") == []


def test_an_acronym_is_not_forgotten_once_it_catches_on():
    read = [f"{NAMING} {'Wards are full of COVID-19 cases. ' * 20}Day {n}." for n in range(3)]
    new = "Schools shut as COVID-19 spreads."
    assert kept([new, FOOTBALL], "coronavirus", read=read) == [new]


def test_what_an_acronym_stands_for_is_learnt_too():
    read = "Cases of COVID-19 rose. Doctors say COVID-19, a coronavirus disease, spreads fast."
    new = "Schools shut as the coronavirus spreads."
    assert kept([new, FOOTBALL], "COVID-19", read=read) == [new]


def test_a_document_on_something_else_gives_only_its_sentences_on_the_topic():
    assert kept(ASIDE, "coronavirus pandemic") == [
        "Rehearsals were delayed by the coronavirus pandemic."
    ]


def test_a_document_like_those_on_topic_is_kept():
    read = "The flood shut the Kestwick bridge, and engineers fear for the dam above the village."
    new = "Engineers say the dam above the village is safe, and the Kestwick bridge may open."
    assert kept([new, FOOTBALL], "flood", read=read) == [new]


def test_a_sequel_needs_no_word_of_the_query():
    read = (
        "A ferry strike shut Port Ellery on Monday. The strike was called by Maria Okafor,"
        " after talks on pay broke down. Northline, which runs the ferry, offered 3 percent."
    )
    sequel = "Crews at Port Ellery accepted 6 percent from Northline today, said Maria Okafor."
    assert kept([sequel, FOOTBALL], "ferry strike", read=read) == [sequel]


@pytest.mark.parametrize(
    ("language", "query", "wanted", "other"),
    [
        ("zh", "四川地震", "四川今天发生地震。", "四名球员在川流不息的地方引起震动。"),
        ("he", "גשר", "הגשר נפתח היום.", "הקבוצה ניצחה אתמול."),
        ("fr", "séisme en Haïti", "Des séismes ont frappé Haïti.", "Le club a gagné en mai."),
        ("ru", "вода", "Воды стало больше.", "Клуб выиграл кубок."),
        ("ja", "東京の地震", "東京で地震があった。", "京都の地方チームが勝った。"),
        ("th", "น้ำท่วม", "น้ำท่วมกรุงเทพวันนี้", "ทีมฟุตบอลชนะรวมสามนัด"),
    ],
)
def test_other_languages(language, query, wanted, other):
    assert kept([wanted, other], query, language=language) == [wanted]


@pytest.mark.parametrize("query", ["flood", "Harrow dam flood", "Orle river flooding"])
@pytest.mark.parametrize("remembers", [True, False])
def test_the_example_story_is_on_its_topic_day_by_day(query, remembers):
    documents = sumfw.read(STORY)
    for day, document in enumerate(documents):
        read = documents[:day] if remembers else []
        context = context_of([document, FOOTBALL], read, query=query, filters=["ontopic"])
        assert {sentence.document for sentence in context.eligible} == {document}
        if remembers:
            assert len(context.new) - len(context.eligible) == 3


@pytest.mark.parametrize(
    ("query", "in_title", "count"),
    [("Hong Kong protests", "Hong Kong", 6), ("Hurricane Dorian", "Dorian", 2)],
)
def test_a_story_is_found_in_a_year_of_news(query, in_title, count):
    documents = sumfw.read(shared("corpora/wikinews-2019.csv"))
    context = context_of(documents, query=query, filters=["ontopic"])
    titles = {sentence.document.title for sentence in context.eligible}
    assert sum(in_title in title for title in titles) == count
    assert len(titles) < 0.08 * len(documents)


WORDS = ["flood", "Flood", "COVID", "U.S.", "the", "地震", "הגשר", "İ", '"', ".", "?", "\n\n"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(TEXTS, max_size=4), st.lists(TEXTS, max_size=2), TEXTS)
def test_only_ontopic_excludes_for_good(new, read, query):
    context = context_of(new, read, query=query, filters=["wellformed", "ontopic"])
    for exclusion in context.screening.excluded.values():
        assert exclusion.soft != (exclusion.reason == "off topic")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(texts(1), texts(0), st.sampled_from(["dam", "dam road", "rain boat crew"]))
def test_a_sentence_with_the_whole_query_is_never_lost(new, read, query):
    context = context_of(new, read, query=query, filters=["ontopic"], preprocessor="lines")
    for sentence in context.screening.excluded:
        assert not set(query.split()) <= set(sentence.text.split())
