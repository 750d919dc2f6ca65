import pytest

import sumfw
from sumfw_plugins.filters.wellformed import filter as wellformed
from support import context_of

GOOD = "The council shut the old bridge. Buses now go by the dam. Repairs begin in the spring."


def faults(text, **settings):
    found = wellformed.Wellformed().screen(context_of(text, **settings))
    return {sentence.text: exclusion for sentence, exclusion in found.excluded.items()}


@pytest.mark.parametrize(
    ("text", "exclusion"),
    [
        ("Not so fast.", wellformed.SHORT),
        ("She said the road was unsafe.", wellformed.PRONOUN),
        ("It was built by the army.", wellformed.PRONOUN),
        ('"The road is unsafe," he added.', wellformed.PRONOUN),
        (f"The road {'and the lane ' * 25}are shut.", wellformed.RUN_ON),
        ('The road is unsafe," said Lee.', wellformed.QUOTATION),
        ("When did you hear of the flood?", wellformed.QUESTION),
        ("Crews expect to make two trips a day and […]", wellformed.BROKEN_OFF),
        ("The mayor gave these reasons:", wellformed.FRAGMENT),
        ("A boat on the flooded high street", wellformed.FRAGMENT),
        ("and then the water rose again.", wellformed.FRAGMENT),
        ("Sign up for the morning briefing.", wellformed.BOILERPLATE),
        ("Acme News, all rights reserved.", wellformed.BOILERPLATE),
        ("Photo: Ann Lee for Acme News.", wellformed.BOILERPLATE),
        ("It is unclear who gave the order.", None),
        ("This week the river fell again.", None),
        ("IT systems failed at the depot.", None),
        ("iPhone sales fell in the spring.", None),
        ('Lee called the road "unsafe" today.', None),
        ("The bakery sold cookies to the crews.", None),
        ("Copyright law will change in May.", None),
    ],
)
def test_faults(text, exclusion):
    assert faults(f"{GOOD}\n\n{text}") == ({text: exclusion} if exclusion else {})


def test_the_middle_of_a_long_quotation_is_a_piece_of_it():
    speech = " ".join(f"We shall mend bridge {n} before the winter comes." for n in range(7))
    assert list(faults(f'"{speech}" {GOOD}').values()) == [wellformed.QUOTATION] * 7


@pytest.mark.parametrize(
    ("gap", "exclusion"), [(" ", wellformed.CAPTION), ("\n", wellformed.CAPTION), ("\n\n", None)]
)
def test_what_a_picture_credit_adjoins_is_a_caption(gap, exclusion):
    caption = "The high street after the flood."
    assert faults(f"{GOOD}\n\n{caption}{gap}Image: Ann Lee.").get(caption) == exclusion


def test_notes_need_no_stops_or_capitals():
    assert not faults("the server went down at noon\nbo restarted the main database")


@pytest.mark.parametrize(
    ("language", "text", "excluded"),
    [
        ("fr", "Il faut fermer le pont. Il a fermé le pont.", ["Il a fermé le pont."]),
        ("he", 'נשיא ארה"ב הגיע היום. הוא נאם בפני הקהל.', ["הוא נאם בפני הקהל."]),
        ("zh", f"大桥今天正式开通了。{'市民们纷纷前来参观，' * 9}非常高兴。", []),
        ("pl", "Most otwarto dzisiaj rano. Ten most jest nowy.", []),
    ],
)
def test_other_languages(language, text, excluded):
    assert list(faults(text, language=language)) == excluded


def test_the_mildest_faults_come_back_first():
    text = "Click here to read more.\n\nThe council shut the bridge. It was built by the army."
    summary = sumfw.summarize(text, filters=["wellformed"], sentences=2)
    assert summary.text.splitlines() == [
        "The council shut the bridge.",
        "It was built by the army.",
    ]


def test_three_short_sentences_are_all_kept():
    assert len(sumfw.summarize("Rain fell. It rose. Crews left.").sentences) == 3


@pytest.mark.parametrize("label", ["Q:", "Ann Lee:", "((Ed))", "[Host]"])
def test_all_that_an_interviewer_says_is_a_question(label):
    turns = ["When did the dam fail?", "The town was dark. Who came?", "Tell me about the night."]
    text = "".join(f"{label} {turn}\n\nBo: The crews came by boat at dawn.\n\n" for turn in turns)
    found = faults(text)
    assert set(found.values()) == {wellformed.QUESTION}
    assert len(found) == 4
    assert not any("Bo:" in sentence for sentence in found)


def test_strict_leaves_room_unfilled_but_loses_no_news():
    def summary(text, read=()):
        filters = ["unread", {"name": "wellformed", "strict": True}]
        return sumfw.summarize(text, read=read, filters=filters).text

    cut, padding = 'The toll rose to 40," said Lee.', "Who knew of it? Sign up for our newsletter."
    assert summary(f"{GOOD} It held. {cut}\n\n{padding}").split() == f"{GOOD} It held.".split()
    assert summary(f"{GOOD} {cut}\n\n{padding}", read=GOOD) == cut
    assert cut in summary(f"{GOOD} {cut}", read=cut.replace("40", "12"))
