import io
import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from sumfw.toolkit.text import count_words
from sumfw_plugins.preprocessors.rules.preprocessors import Lines, Rules
from support import STORY, shared


def cut(text, language="en", preprocessor=Rules, title=None):
    document = sumfw.Document(text, "news.txt", title)
    return [sentence.text for sentence in preprocessor().analyse([document], language)]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "Gen. Lee met Spc. Ray at 1 p.m. EST on Jan. 3.| They left at 5 p.m.| Rain fell."),
        ("en", "The firm moved to the U.S.| Sales rose.| It met in Washington, D.C.| Two left."),
        ("en", "It was sold to Varn Inc.| Workers struck.| He is in L.A.| Police came."),
        ("en", "It sells in the U.K.| Women buy it.| It is in L.A.| Sadly, it is dear."),
        ("en", "He flew with the U.S. Airways crew.| The Varn Corp. Board voted no."),
        ("en", "He said: 'We won. It is over'.| She said ‘Go. Now’ and left."),
        ("en", "'Tis the season.| Shops are full.| They call it 'madness.'"),
        ("de", "Er hat am 24. Dez. Geburtstag.| Die Zahl stieg auf 40.| Augenzeugen sahen Rauch."),
        ("de", "Die Haft dauerte 10 Jahre.| 2004 kam er frei.| Es gilt Ziff. 3 des Vertrags."),
        ("es", "Cerró el 12 de mayo.| 300 obreros se fueron el 3 de oct. de 2020."),
        ("fr", "Il y a eu 12 morts.| 40 blessés sont sortis le 1er janv. 2021 au matin."),
        ("it", "Parte il 3 ott.| La moglie ha 45 anni.| 20 amici restano."),
        ("nl", "Er vielen 12 doden.| 40 mensen kwamen op 3 okt. 2024 terug."),
        ("pt", "Houve 12 casos.| 40 pessoas saíram em 12 dez. 2020 de casa."),
        ("en", "She lives in Troy, N.Y.| Lee said so.| Varn Corp. Monday named a chief."),
        ("en", "She joined the U.S. Marines in May.| He left the U.S. Navy last year."),
        ("en", "It went to the U.S. Centers for Disease Control.| Ask the U.N. Assembly first."),
        ("en", "It is by H.G. Wells and sold well.| It lies in the U.S. Virgin Islands now."),
        ("en", "Hearings begin in May.| Kestwick voted no.| Traders blame the Fed.| No. 5 fell."),
        ("en", '"We won. It is over," he said.| "Why?" she asked.| He said "Go."| They did.'),
        ("en", 'He wrote "never again.| The mill shut.| Staff called it "a shame" today.'),
        ("en", "The vote (a close one.| It took hours.| The bill passed."),
        ("en", "It opened in 1990.[1]| It shut in 2000.[2][3]| It fell."),
        ("en", "It costs approx. ten pounds, incl. the fee.| The govt. agency pays."),
        ("en", "Her show Look Up! the Musical won.| Wham! played.| The ship Why Not? sank."),
        ("en", "Shares fell.| eBay rose.| Staff left.| www.varn.example has more."),
        ("en", "Great food.| we loved it.| Friendly staff.| will come again"),
        ("en", "They dug and dug…| Nobody came.| It was… odd […] Lee said.| Wow!!| I won."),
        ("en", "It fell in '87.| Crews came.| The crews' van broke down.| They walked."),
        ("en", "Get 'em out.| Crews came.| The crews' van broke down."),
        ("en", "'We won. The crews' van did not,' he said.| It rained."),
        ("en", "It fell.[a]| It rose.[citation needed]| It sank.12| It held.*| No.1 Dock shut."),
        ("de", "Der Bau kostet zuzügl. der Steuer viel.| Er stockt…| Über Geld wird geredet."),
        ("en", "He is from 's-Heerenberg.| Crews came.| They call him 'the boss'.| It rained."),
        (
            "en",
            "She left ‘s-Gravenzande.| Crews came.| It is ‘Ajax’.| 's-Hertogenbosch won.",
        ),
        ("en", "'S-HERTOGENBOSCH is shut.| Wait 'til noon.| Crews came.| They kept diggin' on."),
        ("en", "'We left 's-Heerenberg. It was wet,' he said.| It rained."),
        ("nl", "Hij woont in 't Zandt.| De brug is dicht.| Het is van Max' broer."),
        ("de", "Es kostet 9 Euro inkl. Steuer und zzgl. Porto.| Inkl. Bahn sind es max. Zehn."),
        ("de", "Es gilt (exkl. Strom) einschl. Wasser.| Es geht schnell.| Regen fällt wohl.| Gut."),
        ("de", "Am 3. Okt. 2024 kam sie.| Vom 3. Okt. bis 5. Nov. ruht der Bau.| Er endet bald."),
        ("de", "Es endet Montag, 3. Okt.| Danach ist Ruhe.| Ab 1. Jan. Ferien zu haben ist gut."),
        ("de", "Im 19. Jahrhundert gewann der 1. FC zum 3. Mal.| Er kam am 4.| Dann ging er."),
        ("de", "Die Zahl stieg auf 12.| Experten warnen.| Es war im Jahr 2024.| Es war nass."),
        ("fr", "Il part le 3 oct. 2024.| Ils sont sept.| Marie vient le 4 janv.| Elle reste."),
        ("es", "Llegó el 3 de oct. de 2024 tras aprox. 30 horas.| Luego se fue."),
        ("en", "i went home.| then i slept.| it was fine"),
        ("fr", "Il a dit : « Partons. C'est fini. »| Puis M. Roy est parti.| « Où ? » dit-elle."),
        ("cs", "Most byl otevřen 7. července 2005.| Stál 40 mil. korun."),
        ("el", "Τι έγινε;| Το είπε ο Σ.Ε.Β. χθες."),
        ("he", "כך דיווח הבי.בי.סי היום.| הגשר נפתח."),
        ("hi", "नदी ७.५ मीटर ऊँची थी।| पुल बंद है।"),
        ("hi", "गाँव दस कि. मी. दूर है।| पुल बंद है।"),
        ("hi", "गाँव दूर है.| पुल बंद है."),
        ("bn", "ডা. রায় এসেছেন।| সেতু বন্ধ।"),
        ("ar", "هل وصل؟| نعم وصل."),
        ("zh", "他说：“我们走。明天见。”|然后他走了。|真的吗？"),
        ("ja", "「行くよ。」と彼は言った。|橋が開通した。"),
        ("th", f"{'สะพานเปิด' * 4} {'วันนี้' * 6}| {'ประชาชนดีใจ' * 4}"),
    ],
)
def test_sentences_end_at_the_bars(language, marked):
    assert cut(marked.replace("|", ""), language) == [s.strip() for s in marked.split("|")]


@pytest.mark.parametrize("mark", ["¹", "²³", "⁴,⁵", "†"])
def test_a_raised_note_mark_ends_a_sentence_and_is_left_out(mark):
    text = f'The toll rose to 14.{mark}\n\nHe said "Go."{mark} It covers 9 m².{mark} It held.'
    assert cut(text) == ["The toll rose to 14.", 'He said "Go."', "It covers 9 m².", "It held."]


@pytest.mark.parametrize(
    ("long", "short", "text"),
    [
        ("eng", "en", "Gen. Lee saw the dams. They held."),
        ("ger", "de", "Die Brücken öffnen am 3. Mai. Alle warten."),
        ("deu-AT", "de", "Die Brücken öffnen am 3. Mai. Alle warten."),
        ("ell", "el", "Τι έγινε; Το είπε χθες."),
    ],
)
def test_a_three_letter_code_is_its_two_letter_twin(long, short, text):
    found = [sumfw.Pipeline(language=c).analyse([sumfw.Document(text)]) for c in (long, short)]
    assert [s.terms for s in found[0]] == [s.terms for s in found[1]]
    assert len(found[0]) == 2
    assert found[0][0].terms != found[0][0].tokens


def test_a_long_quotation_is_cut():
    said = "We shall mend the bridge before the winter comes."
    assert cut(f'"{" ".join([said] * 6)}"') == [f'"{said}', *[said] * 4, f'{said}"']


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("The mayor met Dr.\nAmes at noon.", ["The mayor met Dr. Ames at noon."]),
        ("Crews left at\r\ndawn.\rRain fell.", ["Crews left at dawn.", "Rain fell."]),
        (
            "Plans:\n- Shut the road and\n  the dam\n- Rest",
            ["Plans:", "Shut the road and the dam", "Rest"],
        ),
        ("1. Go home.\n2. Rest.", ["Go home.", "Rest."]),
        (
            "Needed:\n\nSandbags\n\nThe depot opens at six.",
            ["Needed:", "Sandbags", "The depot opens at six."],
        ),
    ],
)
def test_layout(text, sentences):
    assert cut(text) == sentences


@pytest.mark.parametrize(
    "line",
    ['"Keep it down. Now about that—"', "Bert froze. In the sudden silence of the night, Ann took"],
)
def test_an_unfinished_line_of_prose_is_no_heading(line):
    assert line in " ".join(cut(f"Rain fell all day.\n\n{line}\n\nthe rest, and left the room."))


LINES = [
    "Server down",
    "Winner: Ann Lee",
    "-- Ann Lee, Mon 3 May",
    "$ make install",
    "For more information see the page at",
    "The county closed the old bridge to all traffic.",
    "Engineers brought large pumps to lower the reservoir, and crews worked there all night.",
]


@pytest.mark.parametrize("mark", ["•", "-", "1.", "||", "| |", "#", "---", "```"])
def test_a_text_may_end_on_a_mark_with_nothing_after_it(mark):
    assert LINES[-1] in sumfw.summarize(f"{LINES[-1]}\n\n{mark}", all=True).text


@given(st.dictionaries(st.sampled_from(LINES), st.sampled_from(["\n", "\n\n"])))
def test_all_shows_each_line_as_a_sentence_or_as_a_heading(endings):
    middle = "".join(line + ending for line, ending in endings.items())
    text = f"Parliament doubled the tax.\n\n{middle}Astronomers found a comet beyond Neptune."
    sumfw.create("writer", "text").write(sumfw.summarize(text, all=True), out := io.StringIO())
    assert [line for line in endings if line not in out.getvalue()] == []


@pytest.mark.parametrize(
    "text",
    [
        "flood warning",
        "NATO - Northern expansion",
        "3 May 2007",
        "12 died in 2007.\nRain fell.",
        "By Monday Morning, the dam had failed.\nRain fell.",
        "are we meeting today\nyes at 3 in room 4\nok bring the slides",
        "Budget approved\nHire two engineers\nShip in May\nCall Bob.",
        "Ann: the server is down\nBo: I restarted it.\nAnn: thanks",
    ],
)
def test_notes_chat_and_queries_do_not_vanish(text):
    assert cut(text) == text.splitlines()


@pytest.mark.parametrize(
    "front",
    [
        "Dam holds\n",
        "Dam holds\n\nBy Ann Lee, Staff Writer\nUpdated 10:32 a.m. ET, March 3, 2020\n\n",
        "Dam holds\nBy Ann Lee and Bo Ray\nMarch 3, 2020\n",
        "Will the dam hold?\n\n",
        "KESTWICK, March 3 (Reuters) - ",
        "ORLEN, Varn | Sat Nov 12, 2011 6:48 pm EST ORLEN, Varn (Reuters) - ",
        "KESTWICK — ",
        "lundi 2 mars 2020\n",
        "Le lundi 2 mars 2020\n",
        "Monday March 2, 2020\n",
        "Date: 2 March 2020\n",
        "Pondělí, 2. března 2020.\n\n",
        "שני, ה-2 במרץ, 2020.\n",
        "सोमवार, मार्च २, २०२०\n\t",
    ],
)
def test_front_matter_is_set_aside(front):
    text = f"{front}The dam held all night.\n\nWhat comes next\n\nCrews will mend the wall."
    assert cut(text, title="Will the dam hold?") == [
        "The dam held all night.",
        "Crews will mend the wall.",
    ]


BEFORE, AFTER = "Rain fell on the hills all week.", "The dam held all night."
FACTS = [
    "Meeting moved to 3pm",
    "Meeting cancelled",
    "Road closed until Friday",
    "The build is failing",
    "Lifts aren't running",
    "Total due: $420",
    "Deadline: March 4, 2025",
    "Due 4 March 2025",
    "Homeless about 28500",
    "Frist: 14.3.2025",
    "We need help",
]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("fact", FACTS)
def test_a_fact_with_no_stop_is_no_heading_or_date_line(fact, gap):
    below = "The office will write to everyone who is affected."
    assert cut(gap.join([BEFORE, fact, below])) == [BEFORE, fact, below]
    assert cut(gap.join(["Notice", fact, below])) == [fact, below]
    assert cut(gap.join([fact, below]), title="Notice") == [fact, below]


@pytest.mark.parametrize("fact", FACTS)
@pytest.mark.parametrize(("kind", "bold"), [("txt", "{}"), ("md", "**{}**"), ("html", "<b>{}</b>")])
def test_a_fact_with_no_stop_is_news_and_heads_nothing(fact, kind, bold, tmp_path):
    lines = [BEFORE, bold.format(fact), "The office will write to everyone who is affected."]
    form = "<p>{}</p>" if kind == "html" else "{}\n\n"
    (path := tmp_path / f"note.{kind}").write_text("".join(map(form.format, lines)), "utf-8")
    assert sumfw.summarize(path, read=[lines[0], lines[2]]).text == fact
    assert [pick.under for pick in sumfw.summarize(path).sentences] == ["", "", ""]


@pytest.mark.parametrize(
    "heading", ["Chapter 3", "Getting started", "Not covered", "What is new", "Results for 2024"]
)
def test_a_heading_is_set_aside_and_names_what_is_below(heading):
    summary = sumfw.summarize(f"{BEFORE}\n\n{heading}\n\n{AFTER}")
    assert [(p.text, p.under) for p in summary.sentences] == [(BEFORE, ""), (AFTER, heading)]


def test_a_sentence_is_not_lost_with_the_heading_on_the_next_line():
    text = f"The council met on Monday and heard from residents.\nFire at the mill\n{AFTER}"
    assert cut(text)[0] == "The council met on Monday and heard from residents."


def test_nothing_new_is_not_said_of_a_new_heading():
    old, new = (f"{BEFORE}\n\n{heading}\n\n{AFTER}" for heading in ("Server up", "Server down"))
    assert sumfw.summarize(new, read=old).reason.endswith("a heading is new: Server down")
    assert sumfw.summarize(new, read=new).reason.startswith("nothing new")


def test_a_dateline_is_set_aside_below_a_line_that_is_kept():
    assert cut(f"Dam is safe\n\nORLEN -- {AFTER}", title="Flood") == ["Dam is safe", AFTER]


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
@pytest.mark.parametrize("paragraphs", [0, 1, 12])
@pytest.mark.parametrize(
    "mark",
    [
        "ORLEN (AP) _",
        "ORLEN _",
        "McVARN, Colo. _",
        "ST. ANN'S, Isle of Varn (AP) —",
        "PORT-AU-VARN, March 3, 2005 (AFP) -",
        "SÃO VARN/ORLEN, Mar. 3 (Xinhua) --",
        "Orlen, Varn (CNN) --",
        "(Reuters) -",
        "(BEGIN OPTIONAL TRIM)",
        "(End optional trim)",
        "(STORY CAN END HERE. OPTIONAL MATERIAL FOLLOWS.)",
        "(OPTIONAL ADD END)",
        "(Eds: Updates with the vote.)",
        "(Reporting by Ann Lee; Editing by Bo Ray)",
    ],
)
def test_wire_marks_are_set_aside_wherever_they_stand(mark, paragraphs, gap):
    text = "\n\n".join([BEFORE] * paragraphs) + f"{gap}{mark} {AFTER}"
    assert cut(text) == [*[BEFORE] * paragraphs, AFTER]


def test_a_headline_and_a_byline_glued_to_a_dateline_go_with_it():
    assert cut(f"Dam holds ORLEN (AP) _ {AFTER}") == [AFTER]
    assert cut(f"By Ann Lee ORLEN (Reuters) - {AFTER}") == [AFTER]


@pytest.mark.parametrize(
    "sentence",
    [
        "The Associated Press (AP) — a co-operative — ran the story.",
        "FEMA _ the relief agency _ sent boats.",
        "It wrote to the World Health Organization (WHO) - Geneva has not replied.",
        "The fee (optional) is small, and the end (reporting aside) is near.",
        "NATO -- the alliance -- sent boats.",
        "U.S. - China talks resumed.",
    ],
)
def test_prose_that_resembles_a_wire_mark_is_kept(sentence):
    assert cut(f"{sentence} {sentence}") == [sentence, sentence]


def test_only_a_time_is_set_aside_between_a_bar_and_a_dateline():
    text = "UPDATE | The talks failed on Monday. ORLEN (Reuters) - Envoys went home."
    assert cut(text) == ["UPDATE | The talks failed on Monday.", "Envoys went home."]


@pytest.mark.parametrize("width", [45, 60, 72, 100])
def test_wrapping_changes_nothing(width):
    for document in sumfw.read(STORY):
        paragraphs = [p for p in document.text.split("\n\n") if p.strip().endswith((".", '"'))]
        wrapped = [textwrap.fill(p, width, break_on_hyphens=False) for p in paragraphs]
        assert cut("\n\n".join(wrapped)) == cut("\n\n".join(paragraphs))


PIECES = [*"aA1.?\"'()«»-:。新 \n\r\t\ud800😀\x85", "\n\n", "Mr. ", "Dam", " held. ", "- ", "[1]"]


@settings(derandomize=True, max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(),
    st.sampled_from(["en", "de", "el", "zh", "th"]),
    st.sampled_from([Rules(), Lines()]),
)
def test_offsets_are_exact_and_in_order(text, language, preprocessor):
    end = 0
    for position, sentence in enumerate(preprocessor.analyse([sumfw.Document(text)], language)):
        assert sentence.text == " ".join(text[sentence.start : sentence.end].split())
        assert sentence.position == position
        assert end <= sentence.start < sentence.end
        end = sentence.end


def test_lines_are_sentences():
    text = "Dam holds\r\n\n  It held. Crews left. \n---\n"
    assert cut(text, preprocessor=Lines) == ["Dam holds", "It held. Crews left."]


@settings(derandomize=True, max_examples=20)
@given(
    st.lists(st.sampled_from(["so ", "quay  ", "then\t", "大桥"]), min_size=1, max_size=5),
    st.sampled_from([Rules, Lines]),
)
def test_a_run_without_stops_is_cut_into_pieces_and_loses_nothing(words, preprocessor):
    text = "".join(words) * 1_001
    pieces = cut(text, preprocessor=preprocessor)
    assert max(map(count_words, pieces)) == 30
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_a_transcript_does_not_block_its_folder(tmp_path, caplog):
    (tmp_path / "talk.txt").write_text("and so on " * 4_000)
    (tmp_path / "news.txt").write_text("The dam above the town held all night.")
    assert "The dam above the town held all night." in sumfw.summarize(tmp_path).text
    assert "talk.txt: 12,000 words with no end of a sentence" in caplog.text


@pytest.mark.parametrize("unit", ["Dr. Ames saw it. ", "The dam held\n", "大桥开通。"])
def test_too_many_sentences_are_refused_before_they_are_analysed(unit, monkeypatch):
    monkeypatch.setattr("sumfw._limits.SENTENCES", 50)
    assert len(sumfw.Pipeline().analyse([sumfw.Document(unit * 49)])) == 49
    monkeypatch.setattr(Rules, "analyse", None)
    with pytest.raises(sumfw.UserError, match="sentences is over the limit of 50"):
        sumfw.summarize(unit * 30, read=unit * 30)


@pytest.mark.parametrize("preprocessor", [Rules, Lines])
@pytest.mark.parametrize(
    ("text", "language", "warning"),
    [
        ("大桥今天正式开通，市民很高兴。", "en", "--language zh"),
        ("橋が今日ようやく開通しました。", "en", "--language ja"),
        ("The bridge opened today.", "ru", "--language en"),
        ("The bridge opened today.", "xx", "--language xx"),
        ("The word 大桥 means a bridge.", "en", None),
        ("Most je otvoren danas.", "sr", None),
        ("新的iPhone今天上市，市民很高兴。", "zh", None),
    ],
)
def test_language_warnings(text, language, warning, preprocessor, caplog):
    assert cut(text, language, preprocessor) == [text]
    assert warning in caplog.text if warning else not caplog.text


def test_the_shared_cases():
    for line in shared("inputs/sentences.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        assert cut(case["text"], case["language"]) == case["sentences"]


@pytest.mark.parametrize("language", ["en", "fr", "cs", "el", "ar", "he", "hi"])
def test_no_article_opens_with_its_date(language):
    tasks = sumfw.read_tasks(shared(f"corpora/multiling-{language}.jsonl"))
    for document in (document for task in tasks for document in task.documents):
        line = document.text.strip().splitlines()[0].strip()
        if len(line) < 35 and line.rstrip(".")[-4:].isdigit():
            assert not cut(document.text, language)[0].startswith(line)


@pytest.mark.parametrize("unit", [".[1]", '!"', ". »", '"a. ', "(a. B ", "l'", " "])
def test_long_runs_of_punctuation_are_got_through(unit):
    text = f"Go{unit * 30_000} home."
    assert cut(text)[-1].endswith("home.")


@pytest.mark.parametrize(
    "front",
    [
        "Dam holds after a night of rain Sunday 3 April 2005 02.26 BST",
        "Tuesday, September 30, 2008; 10:10 AM",
        "The dam held and the crews left Eastport, Maine (CNN) --",
    ],
)
def test_what_a_page_glues_before_its_lead_is_cut_off(front):
    lead = "The old dam held all night, engineers said."
    found = sumfw.Pipeline().analyse(
        [sumfw.Document(f"{front} {lead} Crews have now left the town.")]
    )
    assert found[0].text == lead


def test_a_date_and_time_within_prose_stay():
    text = "The vote opens on Sunday 3 April 2005 09.00 BST London time, the clerk said."
    assert [s.text for s in sumfw.Pipeline().analyse([sumfw.Document(text)])] == [text]


def test_where_a_reader_marks_the_headings_no_paragraph_is_taken_for_one():
    text = "# Plan\n\nThe launch moves to Friday\n\nThe database is not ready for the new load."
    documents = sumfw.create("reader", "md").read(sumfw.Source("a.md", text.encode(), "md"))
    assert [s.text for s in sumfw.Pipeline().analyse(documents)] == text.split("\n\n")[1:]


def test_notes_under_a_sentence_stay_separate():
    lines = ["Here is my day.", "fixed the login bug", "added a retry", "removed old flags"]
    assert cut("\n".join(lines)) == lines


def test_items_with_letters_stay_separate():
    assert cut("Bring these.\na. warm coat\nb. boots.") == ["Bring these.", "warm coat", "boots."]


def test_quotations_in_wire_copy_are_paired_and_are_no_code():
    first, second = "``We won. It is over,'' Lee said.", "``Go home.''"
    assert cut(f"{first} {second} Crews left.") == [first, second, "Crews left."]
