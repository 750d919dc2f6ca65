import datetime
import json

import attrs
import pytest

import sumfw
from support import context_of, shared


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
    assert (verdict.kind, verdict.evidence[1].text) == ("retold", read[-1])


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


def test_a_report_that_returns_after_one_in_other_words_is_news_again():
    green, amber = (f"The warning for the Orle valley is {c} today." for c in ("green", "amber"))
    days = [dated(1, green), dated(2, amber), dated(3, green)]
    (pick,) = sumfw.summarize(days[2], read=days[:2]).sentences
    assert (pick.text, pick.was) == (green, None)


def test_read_articles_planted_among_the_new_are_never_chosen():
    pipeline = sumfw.Pipeline()
    for task in sumfw.read_tasks(shared("corpora/multiling-en-update.jsonl")):
        again = [attrs.evolve(d, id=f"again-{d.id}") for d in task.history]
        summary = pipeline.run(attrs.evolve(task, documents=[*task.documents, *again]))
        read = {sentence.text for sentence in pipeline.analyse(task.history)}
        assert summary.words > 80
        assert not read & {pick.text for pick in summary.sentences}


def test_the_recorded_cases():
    cases = [json.loads(line) for line in shared("inputs/novelty.jsonl").read_bytes().splitlines()]
    found = [sumfw.compare(case["new"], read=case["read"])[0].kind for case in cases]
    assert [kind.replace("retold", "repeat") for kind in found] == [c["status"] for c in cases]


def test_compare_gives_a_verdict_on_every_sentence_in_order_whatever_the_filters():
    read = "The toll rose to 12. A trust has owned the old mill since 1990. The dam held."
    new = "The dam held. The old mill is owned by a trust. The toll rose to 40. Why? The dam held."
    verdicts = sumfw.compare(new, read=read, filters=["wellformed"])
    assert " ".join(verdict.sentence.text for verdict in verdicts) == new
    assert [v.kind for v in verdicts] == ["repeat", "retold", "changed", "new", "repeat"]


@pytest.mark.parametrize(
    "item",
    [
        "The {} ferry is cancelled because of the gale.",
        "The coastguard has issued a gale warning for {}.",
    ],
)
def test_like_items_are_all_news_together_or_one_by_one(item):
    items = [dated(day, item.format(name)) for day, name in enumerate(["Varn", "Orle", "Sund"], 1)]
    assert len(sumfw.summarize(items).sentences) == 3
    assert len(sumfw.summarize(" ".join(each.text for each in items), all=True).sentences) == 3
    assert [v.kind for v in sumfw.compare(items[2], read=items[:2])] == ["new"]


def test_a_fact_is_not_told_twice_and_all_keeps_the_fuller_telling():
    short = "The old mill has been bought by a trust."
    full = "A trust has bought the old mill, and plans a museum there."
    assert len(sumfw.summarize([short, full], selector="updatesum").sentences) == 1
    summary = sumfw.summarize([short, full], all=True)
    assert (summary.text, summary.tally["retold"]) == (full, 1)


@pytest.mark.parametrize(
    "pair",
    [
        ["Fixed a crash in the ico loader (#7691).", "Fixed a crash in the bmp loader (#7686)."],
        ["The old mill has been bought by a trust.", "A trust has bought the old mill for itself."],
    ],
)
def test_all_keeps_two_like_sentences_of_one_document(pair):
    text = " ".join(pair)
    assert len(sumfw.summarize(text, selector="updatesum").sentences) == 1
    assert [pick.text for pick in sumfw.summarize(text, all=True).sentences] == pair
    assert [pick.text for pick in sumfw.Story(all=True).update(text).sentences] == pair


def test_of_one_day_the_later_instant_wins_and_a_rewording_outdates_nothing():
    def at(hour, text):
        return sumfw.Document(text, date=f"2025-03-01T{hour}:00Z")

    shut, opened = (f"The airport is {state} to all flights." for state in ("closed", "open"))
    summary = sumfw.summarize([at(21, opened), at(10, shut)])
    assert (summary.text, summary.tally["outdated"]) == (opened, 1)
    reworded = sumfw.summarize([at(10, shut), at(21, "To all flights, the airport is closed.")])
    assert reworded.tally["outdated"] == 0


class AllNew:
    def __init__(self):
        self.batches = []

    def judge(self, cases):
        self.batches.append([case.sentence.text for case in cases])
        return [sumfw.Verdict(case.sentence, "new") for case in cases]


def test_the_judge_is_asked_once_likeliest_first_and_cannot_make_a_copy_news():
    judge, pair = AllNew(), ["Snow blocks the pass.", "Deep snow blocks the pass."]
    new = ["The dam held.", "The road is wet.", "The mill is sold.", *pair]
    read = "The dam held. The road is dry. The mill is old."
    verdicts = sumfw.compare(" ".join(new), read=read, judge=judge, query="mill")
    assert judge.batches == [[new[2], new[1], pair[0]]]
    assert [verdict.kind for verdict in verdicts] == ["repeat", "new", "new", "new", "new"]


FILLER = " ".join(f"Crew {n} has checked its part of the line this morning." for n in range(12))
STATES = [
    ("The build is passing.", "The build is failing."),
    ("Build passing", "Build failing"),
    ("passing", "failing"),
    ("Status: Green", "Status: Red"),
    ("The gate is open.", "The gate is closed."),
    ("The export job has 0 errors.", "The export job has 3 errors."),
    ("The payments API is down.", "Service has been restored."),
    ("Der Dienst ist heute erreichbar.", "Der Dienst ist heute nicht erreichbar."),
]


@pytest.mark.parametrize(("first", "second"), STATES)
def test_a_state_that_returns_is_news_without_dates(first, second):
    def tell(new, *read):
        return sumfw.summarize(new, read=read, language="de" if "Der" in first else "en").text

    assert tell(first, first, second) == first
    assert tell(first, second, first) == ""
    assert tell(first, first, second, first) == ""
    assert tell([first, second], first, second) == ""


def test_a_state_returns_inside_longer_reports():
    safe, unsafe = (f"{FILLER} The tunnel is {state} for trains." for state in ("safe", "not safe"))
    assert sumfw.summarize(safe, read=[safe, unsafe]).text == "The tunnel is safe for trains."


def test_another_item_does_not_make_a_read_one_news():
    shut, opened = "Varn School is closed this week.", "Orle School is open this week."
    assert sumfw.summarize(shut, read=[shut, opened]).text == ""


def test_a_read_state_is_told_again_after_its_reversal():
    passing, failing = STATES[0]
    summary = sumfw.summarize([failing, passing], read=passing)
    assert [pick.text for pick in summary.sentences] == [failing, passing]


CHATTER = [
    "The caterer needs the number of guests by the end of the week.",
    "Parking near the hall costs four euros for the whole evening.",
    "The band asks for a stage with two power sockets.",
]
REVERSALS = [
    ("The hall has a leak, so the summer party is cancelled.", "Good news. It's back on!"),
    ("The summer party will be in the hall on Friday.", "Sadly the party is cancelled."),
    ("The booking site for the summer party is down.", "Fixed now."),
    ("Police closed the bridge to the hall after a crash.", "The bridge reopened at noon."),
    ("Ann is leaving the summer party's committee.", "Ann stays on the committee after all."),
    ("The summer party starts at the town hall.", "Correction: the party starts at the quay."),
    ("The summer party will be in the Varn hall.", "Change of plan: the party moves to Orle."),
    ("The fire risk at the summer party is high.", "The fire risk at the summer party is low."),
]


@pytest.mark.parametrize("selector", ["coverage", "top", "updatesum"])
@pytest.mark.parametrize(("state", "reversal"), REVERSALS)
def test_a_state_is_never_told_without_its_later_reversal(state, reversal, selector):
    thread = [
        sumfw.Document(text, title="Re: " * bool(day) + "Party", date=f"2025-03-{day + 10}")
        for day, text in enumerate([state, *CHATTER, reversal])
    ]
    told = [sumfw.summarize(thread, words=n, selector=selector).text for n in range(12, 72, 5)]
    assert state in told[-1]
    assert all(reversal.split(". ")[-1] in text for text in told if state in text)


@pytest.mark.parametrize(
    "states",
    [
        ("The heating is on.", "The heating is off."),
        (f"{FILLER} The ferry is suspended.", f"{FILLER} The ferry has resumed."),
    ],
    ids=["function words", "within a long notice"],
)
def test_a_state_returns_in_other_forms(states):
    read = [dated(day, text) for day, text in enumerate(states, 1)]
    assert sumfw.compare([dated(3, states[0])], read=read)[-1].kind in ("new", "changed")


def test_a_later_line_that_only_adds_a_word_reverses_nothing():
    days = [dated(1, "The crew hope to land soon."), dated(2, "The crew still hope to land soon.")]
    assert not context_of(days, filters=["unread"]).screening.leans


def test_a_state_can_be_told_though_its_reversal_ends_a_run_of_short_replies():
    state = "The hall has a leak, so the summer party is cancelled."
    thread = [dated(1, state), dated(2, "Wow. We found a tent. It is back on.")]
    told = sumfw.summarize(thread, selector="top", words=20).text
    assert state in told
    assert "It is back on." in told


@pytest.mark.parametrize(
    ("state", "later", "is_linked"),
    [
        ("The airport in Varn has reopened.", "The airport in Orle was closed.", False),
        ("All the cinemas are shut.", "The mayor has recovered.", False),
        ("The mayor will speak.", "Nothing will come easy.", False),
        ("The bridge was closed at dawn.", "Engineers reopened the bridge at noon.", True),
        ("The move is off.", "It is back on.", True),
        ("The port is closed.", "After all, we need it.", False),
        ("The bridge was closed at dawn.", "12:10: Engineers reopened the bridge.", True),
        ("Ann: the move is off.", "Bob: all fixed, thanks.", True),
    ],
)
def test_in_a_long_text_a_reversal_must_be_of_the_same_thing(state, later, is_linked):
    context = context_of(f"{state} {FILLER} {later}", filters=["unread"])
    links = [(a.text, b.text) for a, b in context.screening.leans.items()]
    assert links == [(state, later)] * is_linked
