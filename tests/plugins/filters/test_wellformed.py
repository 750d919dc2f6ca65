import pytest

import sumfw
from sumfw_plugins.filters.wellformed import filter as wellformed
from support import context_of

GOOD = "The council shut the old bridge. Buses now go by the dam. Repairs begin in the spring."


def faults(text, **settings):
    found = wellformed.Wellformed().screen(context_of(text, **settings))
    return {sentence.text: exclusion for sentence, exclusion in found.excluded.items()}


def leans(text, **settings):
    found = wellformed.Wellformed().screen(context_of(text, **settings))
    return {sentence.text: support.text for sentence, support in found.leans.items()}


@pytest.mark.parametrize(
    "text",
    [
        "She said the road was unsafe.",
        "It was built by the army.",
        "However, the river is still rising.",
        "Not so.",
        "The road will stay shut until Easter, she said.",
        "Prosecutors say that he took the money.",
        '"The road is unsafe for all of us."',
    ],
)
def test_a_sentence_that_points_back_leans_on_the_one_before(text):
    assert leans(f"{GOOD}\n\n{text}") == {text: "Repairs begin in the spring."}


@pytest.mark.parametrize(
    "text",
    [
        "IT systems failed at the depot.",
        "Many shops opened again today.",
        "The mayor of Varn will resign in May.",
        "The mayor, Ann Lee, said that she would resign.",
        "Lee said he would resign in May.",
        "Lee denied that he took the money.",
        "The engineers said they would mend it.",
        "Butter is scarce in the town.",
    ],
)
def test_a_sentence_that_names_its_subject_stands_alone(text):
    assert not leans(f"{GOOD}\n\n{text}")


def test_a_first_sentence_that_points_back_is_passed_over():
    first = "He shut the road to all traffic."
    assert faults(f"{first} {GOOD}") == {first: wellformed.DANGLING}


def test_a_sentence_leans_if_it_is_short_for_its_text():
    long = "The council of Varn shut the old bridge over the Orle to all traffic on Monday."
    assert leans(f"{long} Police cleared the area. {long}") == {"Police cleared the area.": long}
    assert not leans("Rain fell all night. Police cleared the area. Buses stopped running.")


def test_code_is_not_judged_as_prose():
    [why] = faults(f"{GOOD}\n\n```\nsubscribe now\n  why?\n```").values()
    assert (why.reason, why.soft) == ("code", True)


def test_a_lead_is_clearer_than_an_aside_a_remark_or_a_headline():
    lines = [
        "A ferry sank off the coast of Varn on Monday, killing at least twelve of its passengers.",
        "The company has also been asked to study the possibility.",
        "I think that we should all be very careful about what we say to them.",
        "Ferry sinks off Varn",
    ]
    context = context_of("\n".join(lines), preprocessor="lines", filters=["wellformed"])
    lead, *others = context.screening.clarity.values()
    assert lead > 0.8 > 0.2 > max(others) > 0


@pytest.mark.parametrize(
    ("text", "exclusion"),
    [
        ("Bridge shut after storm The council closed it at dawn.", wellformed.RUN_ON),
        ("Crews dig in the rubble The UN has asked for aid.", wellformed.RUN_ON),
        ("Lee told The Times that the bridge is safe.", None),
        ("The court in The Hague will hear the case.", None),
        ("Home | World | Sport.", wellformed.BOILERPLATE),
        ("You are receiving this email because you joined.", wellformed.BOILERPLATE),
        (f"The road {'and the lane ' * 25}are shut.", wellformed.RUN_ON),
        ('The road is unsafe," said Lee.', wellformed.QUOTATION),
        ("When did you hear of the flood?", wellformed.QUESTION),
        ("Crews expect to make two trips a day and […]", wellformed.FRAGMENT),
        ("The mayor gave these reasons:", wellformed.FRAGMENT),
        ("A boat on the flooded high street", wellformed.FRAGMENT),
        ("and then the water rose again.", wellformed.FRAGMENT),
        ("Sign up for the morning briefing.", wellformed.BOILERPLATE),
        ("Acme News, all rights reserved.", wellformed.BOILERPLATE),
        ("Flooded shops Image: Ann Lee.", wellformed.FURNITURE),
        ("Quote1.svg We shall mend the bridge.", wellformed.FURNITURE),
        ("Photo: Ann Lee for Acme News.", wellformed.BOILERPLATE),
        ("iPhone sales fell in the spring.", None),
        ('Lee called the road "unsafe" today.', None),
        ("The bakery sold cookies to the crews.", None),
        ("Copyright law will change in May.", None),
    ],
)
def test_faults(text, exclusion):
    assert faults(f"{GOOD}\n\n{text}") == ({text: exclusion} if exclusion else {})


@pytest.mark.parametrize(
    ("gap", "exclusion"), [(" ", wellformed.CAPTION), ("\n", wellformed.CAPTION), ("\n\n", None)]
)
def test_what_a_picture_credit_adjoins_is_a_caption(gap, exclusion):
    caption = "The high street after the flood."
    assert faults(f"{GOOD}\n\n{caption}{gap}Image: Ann Lee.").get(caption) == exclusion


def test_notes_need_no_stops_or_capitals():
    assert not faults("the server went down at noon\nbo restarted the main database")


@pytest.mark.parametrize(
    ("language", "text", "leaning"),
    [
        ("fr", "Le pont est trop vieux. Il a fermé le pont.", ["Il a fermé le pont."]),
        ("he", 'נשיא ארה"ב הגיע היום. הוא נאם בפני הקהל.', ["הוא נאם בפני הקהל."]),
        ("zh", f"大桥今天正式开通了。{'市民们纷纷前来参观，' * 9}非常高兴。", []),
        ("de", "Die Brücke ist nun offen. Doch der Bus fehlt.", ["Doch der Bus fehlt."]),
        ("pl", "Most otwarto dzisiaj rano. Ten most jest nowy.", []),
    ],
)
def test_other_languages(language, text, leaning):
    assert not faults(text, language=language)
    assert list(leans(text, language=language)) == leaning


def test_the_mildest_faults_come_back_first():
    text = "Click here to read more.\n\nThe council shut the bridge. It was built by the army."
    summary = sumfw.summarize(text, filters=["wellformed"], sentences=2)
    assert summary.text.splitlines() == [
        "The council shut the bridge.",
        "It was built by the army.",
    ]


def test_three_short_sentences_are_all_kept():
    assert len(sumfw.summarize("Rain fell. It rose. Crews left.").sentences) == 3


@pytest.mark.parametrize("selector", ["coverage", "updatesum", "genetic"])
@pytest.mark.parametrize("spare", [0, 1, 50])
def test_if_all_fits_only_boilerplate_is_left_out(selector, spare):
    rest = 'It held. Can you approve it by noon?\n\nThe toll rose," said Lee.\n\nand so on.'
    words = f"{GOOD} {rest}".split()
    text = f"{GOOD} {rest}\n\nSign up for our newsletter."
    assert sumfw.summarize(text, selector=selector, words=len(words) + spare).text.split() == words
    assert sumfw.Story(selector=selector).update(text).text.split() == words
    assert "newsletter" in sumfw.summarize(text, all=True).text


@pytest.mark.parametrize(
    "text",
    [
        "Update your browser before Friday, or payroll will not load.",
        "Check your inbox for the contract.",
        "Our newsletter is late.",
        "The regulator fined Acme over its use of cookies.",
        "Click here to approve the invoice.",
        "Contact us by Friday.",
        "The results may not be published before the vote.",
        "Advertisement revenue fell sharply.",
        "Credit: 400 euros.",
        "build | failed | 12:03",
        "Photograph: AP Nine new cases of flu were confirmed today.",
        "Video: https://example.org/meetings/2025/recording",
        "https://example.org/meetings/2025/agenda",
    ],
)
def test_a_statement_that_only_resembles_boilerplate_is_not_lost(text):
    assert text in sumfw.summarize(f"{GOOD}\n\n{text}").text


@pytest.mark.parametrize(
    "text",
    [
        "We use cookies to improve your experience.",
        "© 2025 Acme Inc.",
        "Follow us on Twitter.",
        "Sent from my iPhone",
        "This email was sent to bo@example.org.",
        "CNN's Ann Lee contributed to this report.",
    ],
)
def test_boilerplate_is_left_out_though_it_fits(text):
    assert sumfw.summarize(f"{GOOD}\n\n{text}").text.split() == GOOD.split()


def test_one_opening_word_does_not_pad_a_summary():
    texts = [GOOD, "Phew. The ferry sails again from the north pier at noon."]
    assert not any("Phew." in sumfw.summarize(texts, words=n).text for n in range(6, 28))
    assert "Phew." in sumfw.summarize(texts, words=28).text


def test_copies_count_once_in_telling_whether_all_fits():
    mails = [
        "Hi Bo,\n\nCan you approve the invoice by noon? It is for 4,200 euros.\n\nThanks.\n\nAnn",
        "Hi Ann,\n\nDone. But the supplier wants a new address...\n\nThanks.\n\nBo",
    ]
    words = len(" ".join(mails).split()) - 1
    assert len(sumfw.summarize(mails, words=words).text.split()) == words


def test_strict_leaves_room_unfilled_but_loses_no_change():
    def summary(text, read=()):
        filters = ["unread", {"name": "wellformed", "strict": True}]
        return sumfw.summarize(text, read=read, filters=filters).text

    cut = 'The toll of the flood in the valley rose to 40," said Lee.'
    assert summary(f"{GOOD} It held. {cut}\n\nWho knew?").split() == f"{GOOD} It held.".split()
    assert cut in summary(f"{GOOD} {cut}", read=cut.replace("40", "12"))


@pytest.mark.parametrize(
    ("first", "is_glued"),
    [
        ("Survivors plead for help Crews are digging in the rubble.", True),
        ("Mayor Seizes Control of Bridge With Emergency Order Invoking old law, he shut it.", True),
        ("The National Transport Safety Board of Varn on Monday blamed the crew.", False),
        ("Tropical Depression Three formed off Varn.", False),
        ("By Ann Lee, Acme News Workers shut the bridge.", True),
        ("By Monday Lee had shut the bridge.", False),
        ("The storm hit Varn late on Monday.", False),
    ],
)
def test_a_headline_that_runs_into_the_lead_makes_a_run_on(first, is_glued):
    assert (first in faults(f"{first} The town sent its crews home. {GOOD}")) == is_glued
