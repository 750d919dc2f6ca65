"""The made-up cases here are model-labelled; the corpora's labels are people's."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from support import STORY, shared

PIPELINE = sumfw.Pipeline(preprocessor="lines")


def verdict(read, new, language="en"):
    pipeline = PIPELINE.replace(language=language)
    [sentence], old = (pipeline.analyse(pipeline.documents(each)) for each in (new, read))
    [found] = pipeline.judge.judge([sumfw.Case(sentence, old, language)])
    return found


def pairs(table):
    return [tuple(map(str.strip, line.split("|"))) for line in table.strip().splitlines()]


REPEATS = """
The pier will close in May, the port said. | The pier will close in May, the port warned.
The fund holds $1.5 million for repairs. | The fund holds $1,500,000 for repairs.
The fund holds $5 million. | The fund holds $5m.
Forty-two boats sank in the gale. | 42 boats sank in the gale.
Two hundred fifty thousand fans came. | 250,000 fans came.
Fares rose by 5% last year. | Fares rose by five per cent last year.
Nato sent U.S. ships to the bay. | NATO sent US ships to the bay.
One thousand two hundred fans came. | 1,200 fans came.
Two million five hundred thousand fans came. | 2.5 million fans came.
It is so. | It is so!
The ferry didn't sail because of fog. | The ferry did not sail because of fog.
"""
RETELLINGS = """
The pier will close in May, the port said. | The pier will close in May, says the port.
The pier isn't safe for cars. | The pier is not safe for cars.
The dam, built in 1931 by a county firm, burst on Monday night. | The dam burst on Monday night.
Ann Lee won a harbour swim race, beating ten rivals in cold rain. | Ann Lee won a harbour swim race.
Police said that two men were arrested. | Two men were arrested.
The pier will close in May, the port said. | According to the port, the pier will close in May.
On Monday, the old pier closed to visitors. | The old pier closed to visitors on Monday.
The pier closes on Jan. 5 for repairs. | The pier closes on 5th January for repairs.
A trust has owned the old mill since 1990. | The old mill has been owned by a trust since 1990.
The harbour master, Anna Berg, said that there were no survivors. | There were no survivors.
12 points by anna 3 hours ago, 4 comments | 97 points by anna 9 hours ago, 51 comments
Last updated at 10:32 on 3 March. | Last updated at 14:05 on 3 March.
This page was viewed 120 times | This page was viewed 340 times
Votes: 12 | Votes: 97
"""
CHANGES = """
The Orle dam will cost $4m. | The cost of the Orle dam has risen to $6m. | $4m | $6m
The hearing will open on Monday. | The hearing will open on Friday. | Monday | Friday
The county closed the road. | The county reopened the road. | closed | reopened
Varn has confirmed 91 cases of flu. | Confirmed cases of flu in Varn rose to 109. | 91 | 109
The toll rose to 12. | The toll rose to 40. | 12 | 40
The toll rose to twelve, police said. | According to police, the toll rose to 40. | twelve | 40
The Varn quake has killed 60 people. | Some 90 people have died in the Varn tremor. | 60 | 90
The bill passed with 52 votes. | The bill passed with 58 votes. | 52 | 58
The repair will cost $5 million. | The repair will cost $5 billion. | $5 million | $5 billion
The night will be -5 degrees at the coast. | The night will be 5 degrees at the coast. | -5 | 5
The home side won the match 2-1. | The home side won the match 3-1. | 2-1 | 3-1
The ferry is not safe to sail in winter. | The ferry is safe to sail in winter. | not |
The ferry can sail in winter. | The ferry can't sail in winter. | can | can't
The ferry is no longer running at night. | The ferry is running at night. | no longer |
The mayor may resign over the affair. | The mayor will resign over the affair. | may | will
The council voted for the new pier. | The council voted against the new pier. | for | against
The bridge is safe. | The bridge is unsafe. | safe | unsafe
Oslo beat Riga in the final. | Riga beat Oslo in the final. | Oslo beat Riga | Riga beat Oslo
"""
DOUBTS = """
The blast killed 12 people and injured 40 people. | The blast killed 40 people.
The hearing opens at 9:30 on Monday. | The hearing opens at 9:30 on Friday.
We will never know. | We do not know.
The pier will open in May. | The pier opened in May.
Police denied that the mayor was arrested. | The mayor was arrested.
The mayor allegedly took the money. | The mayor took the money.
The town will flood if the dam fails. | The town will flood.
The mill has hired its old foreman. | The mill has fired its old foreman.
The gale hit a typical town. | The gale hit atypical towns.
The port reported 12 berths. | The port added 12 berths.
The envoy will fly to Iran for talks. | The envoy will fly to Iraq for talks.
The gale left 12 dead and 40 hurt. | The gale left 40 dead and 12 hurt.
The reading must stay < 5 at all times. | The reading must stay > 5 at all times.
The fee is $5 from 3 May. | The fee is €5 from 3 May.
Marchers filled the square on Monday. | Marchers filled the square on Tuesday.
"""
CORRECTIONS = """
The dose is 1.250 mg a day. | The dose is 1,250 mg a day.
The flight from Oslo to Riga is late. | The flight to Oslo from Riga is late.
We chose Redis for the queue, given its speed. | Given its speed, we chose Kafka for the queue.
Police held the acting head of the port today. | The head of the port was held by police today.
Ms Wood will chair the board in June. | Ms Woods will chair the board in June.
Call load_user before the page is drawn. | Call load_users before the page is drawn.
The port's bonds are rated BB by the agency. | The port's bonds are rated BB- by the agency.
The total is price * count in each row. | The total is price / count in each row.
Ann said Bob was at fault. | Bob said Ann was at fault.
Please book the Lisbon hotel for the whole team. | Actually book the Porto hotel for the whole team.
The former head of the port was fined on Monday. | The head of the port was fined on Monday.
The head of the port was fined on Monday. | The former head of the port was fined on Monday.
Trains to West Varn stop at the old station. | Trains to Varn stop at the old station.
The server now runs release 2.2 of the tool. | The server now runs release 2.20 of the tool.
Backup of the billing database ✅ | Backup of the billing database ❌
- [ ] Renew the lease of the north office | - [x] Renew the lease of the north office
The new service is written in C++ by the team. | The new service is written in C# by the team.
The repair will cost $5 million. | The repair will cost €5 million.
The fire is mostly contained, officials said. | The fire is contained, officials said.
We share your address with your consent. | We share your address.
The deputy mayor was arrested, police said. | The mayor was arrested.
The plan allows 50 Mb for each upload. | The plan allows 50 MB for each upload.
Ann Berg is the head of the port. | Ann Berg was the head of the port.
Ann Berg has the key to the store. | Ann Berg had the key to the store.
We share your address with firms that you have chosen in the settings. | We share your address.
The pier shuts on Monday unless a buyer is found this winter. | The pier shuts on Monday.
Lee is charged with fraud. | Lee denies a charge of fraud and is released on bail.
Only members may use the pool on Sundays. | Members may use the pool on Sundays.
Ann will meet the buyers in Oslo at the fair. | Bob will meet the buyers in Riga at the fair.
"""
UNLIKE_FIGURES = """
This is the third part of our series. | This is the fourth part of our series.
Brenn was 71 years old. | Varn was 82 years old.
Rovers scored 12 goals in all. | Athletic scored 14 goals in all.
The Varn quake has killed 17,997 people. | The Varn quake had a magnitude of 5.2.
The flood in the valley has killed 112 people. | Some 4,000 people in the valley live in tents.
Two people were killed in the Varn riots. | Three more people were killed in the Varn riots.
The cold has killed 36 people. | The cold has killed 90 people in Orsk.
Eight in Varn and 14 in Orsk died in the cold. | The cold has killed 24 in Orsk and 11 in Varn.
The flu of 1957 killed 2 million people. | The flu of 1968 killed 3 million people.
The index fell 127 points on fears of war. | Fears of war sent the index down 413 points.
Posted 3 May 2011 by the news desk. | Posted 9 May 2011 by the news desk.
"""
NEWS = """
Anna Berg will sail in the regatta. | Karl Moen will sail in the regatta.
The town library will stay shut all week. | The town pool will stay shut all week.
Route 12 is closed for repairs this week. | Route 40 is closed for repairs this week.
The number 12 bus will not run on Sunday. | The number 40 bus will not run on Sunday.
Tenants of Block B must leave their flats. | Tenants of Block A must leave their flats.
Harrow School stays shut because of snow. | Harlow School stays shut because of snow.
The poet Ida Lund died on Monday, aged 70. | The actor Per Holm died on Friday, aged 91.
The Varn quake has killed 60 people. | The Varn quake has injured 900 people.
The fire began at 19:00 local time. | The rally began about 10:30 local time, in rain.
The gale sank 12 boats. | The gale sank 12 boats and a ferry.
The gale sank many boats in the bay. | The gale sank 40 boats in the bay.
The mayor went to the quay and talked of plans for the pier. | The mayor has no time for talks.
Q: When did you first go to the port? | Q: When did you first hear of the gale?
The pier will close in May. | Visitors lose the jetty this spring.
"""


@pytest.mark.parametrize(("read", "new"), pairs(REPEATS))
def test_the_same_words_are_a_repeat(read, new):
    assert verdict(read, new).kind == "repeat"


@pytest.mark.parametrize(("read", "new"), pairs(RETELLINGS))
def test_a_rewording_a_dropped_source_or_a_counter_is_only_retold(read, new):
    assert verdict(read, new).kind == "retold"


@pytest.mark.parametrize(("read", "new", "was", "now"), pairs(CHANGES))
def test_a_contrast_is_a_change_with_only_the_words_that_matter(read, new, was, now):
    found = verdict(read, new)
    assert (found.kind, found.difference) == ("changed", ((was, now),))


@pytest.mark.parametrize(("read", "new"), pairs(DOUBTS))
def test_a_doubtful_contrast_is_neither_held_back_nor_marked(read, new):
    found = verdict(read, new)
    assert (found.kind, found.known > PIPELINE.judge.retold) == ("new", True)


@pytest.mark.parametrize(("read", "new"), pairs(CORRECTIONS))
def test_a_word_or_symbol_that_is_added_dropped_or_replaced_is_shown(read, new):
    assert verdict(read, new).kind in ("new", "changed")


def test_a_correction_is_shown_though_other_read_sentences_hold_its_word():
    read = ["The billing service runs on Redis.", "The orders service runs on Kafka."]
    assert verdict(read, "The orders service runs on Redis.").kind == "new"


def test_code_that_differs_in_any_character_is_new():
    old, new = (f"```\ntotal = price {sign} count\n```" for sign in "*/")
    assert [each.kind for each in sumfw.compare(new, read=old)] == ["new"]


NOUNS = ["dam", "road", "mill", "pier", "ferry", "quay", "bridge", "school", "tower", "harbour"]


@given(st.permutations(NOUNS), st.integers(4, 9), st.integers(0, 3), st.booleans(), st.booleans())
def test_any_edit_of_one_content_word_is_shown(nouns, length, at, drops, adds):
    read = nouns[:length]
    new = [*read[:at], *nouns[-1:] * adds, *read[at + drops :]]
    assert verdict(" ".join(read), " ".join(new)).kind == ("new" if drops or adds else "repeat")


@pytest.mark.parametrize(("read", "new"), pairs(UNLIKE_FIGURES))
def test_a_figure_of_something_else_is_no_change(read, new):
    assert verdict(read, new).kind == "new"


@pytest.mark.parametrize(("read", "new"), pairs(NEWS))
def test_another_item_or_an_added_fact_is_new(read, new):
    assert verdict(read, new).kind == "new"


OTHER_LANGUAGES = """
fr | Le pont est fermé depuis lundi. | LE PONT EST FERMÉ, depuis lundi ! | repeat
fr | Le vieux pont ne ferme pas lundi matin. | Le vieux pont ferme lundi matin. | new
fr | Le conseil a voté pour le nouveau pont. | Le conseil a voté contre le nouveau pont. | new
fr | Le vieux pont ferme lundi, sauf en cas de pluie. | Le vieux pont ferme lundi. | new
fr | La crue a chassé 12 000 habitants. | La crue a chassé 12000 habitants. | repeat
de | Die Brücke ist heute nicht sicher. | Die Brücke ist heute sicher. | changed
de | Der Sturm traf 12.000 Häuser. | Der Sturm traf 12000 Häuser. | repeat
de | Die Straße ist heute gesperrt. | DIE STRASSE IST HEUTE GESPERRT. | repeat
it | Paolo guida il nuovo progetto. | Paola guida il nuovo progetto. | new
fi | Vanha silta on auki tänään. | Vanha silta ei auki tänään. | new
id | Jembatan lama itu tidak aman. | Jembatan lama itu aman. | new
hi | पुल आज नहीं खुला। | पुल आज खुला। | changed
zh | 洪水造成12人死亡。 | 洪水造成40人死亡。 | changed
zh | 今晚气温降至-5度。 | 今晚气温降至5度。 | changed
"""


@pytest.mark.parametrize(("language", "read", "new", "kind"), pairs(OTHER_LANGUAGES))
def test_other_languages(language, read, new, kind):
    assert verdict(read, new, language).kind == kind


def test_two_read_sentences_can_hold_one_between_them():
    read = ["Gales wrecked the harbour pier.", "The cat slept.", "Island ferries are halted."]
    found = verdict(read, "Island ferries halted as gales wrecked the harbour pier.")
    assert (found.kind, [old.text for old in found.evidence]) == ("retold", read[::2])


@pytest.mark.parametrize(
    "news",
    [
        "The Harrow dam collapsed on Friday, flooding Kestwick.",
        "The new dam in Kestwick collapsed on Friday, killing nine people.",
    ],
)
def test_a_storys_names_and_a_number_that_meets_by_chance_do_not_make_a_retelling(news):
    assert sumfw.summarize(news, read=STORY).text == news


def test_a_later_articles_lead_is_new_if_its_main_clause_is():
    read = [
        "A leaked report showed that Orle Water had put off repairs to the Harrow dam for years.",
        "Conrad Ashby, the chief executive of Orle Water, declined to comment on Monday.",
        "Inspectors will spend a week at the company and talk to its staff.",
    ]
    lead = "Conrad Ashby resigned from Orle Water on Monday, as a leaked report showed its repairs"
    old = sumfw.Document("\n".join(read), date="2025-03-01")
    new = (sumfw.Document(f"{lead} at a standstill.", date=f"2025-03-0{day}") for day in (1, 2))
    assert [verdict(old, each).kind for each in new] == ["retold", "new"]


def test_a_figure_that_another_read_sentence_gave_is_no_change():
    read = ["The flood has killed 12 people in the valley.", "Valley flood: 40 people killed."]
    assert verdict(read, "The flood has killed 40 people in the valley.").kind == "retold"


@given(st.integers(0, 10**12), st.integers(0, 10**12), st.booleans())
def test_a_figure_is_a_repeat_only_if_it_is_equal(a, b, same):
    b = a if same else b
    found = verdict(
        f"The gale sank {a:,} boats in the bay.", f"The gale sank {b} boats in the bay."
    )
    assert found.kind == ("repeat" if a == b else "changed")


WORDS = "dam road Oslo A the not may if said added 12 40 two million 9:30 5% , ago likes 人 -"
lines = st.lists(st.sampled_from(WORDS.split()), max_size=7).map(lambda w: " ".join(["It", *w]))


@given(lines, lines, st.sampled_from(["en", "de", "zh"]))
def test_any_pair_gets_a_sound_verdict_and_a_copy_is_never_news(read, new, language):
    found = verdict(read, new, language)
    assert 0 <= found.known <= 1
    assert found.evidence or found.kind == "new"
    assert bool(found.difference) == (found.kind == "changed")
    assert verdict(new, new, language).kind in ("repeat", "retold")


def kinds(name, label):
    edits = map(json.loads, shared(name).read_text("utf-8").splitlines()[1::2])
    found = Counter(verdict(e["read"], e["new"]).kind for e in edits if e["label"] == label)
    return {kind: count / found.total() for kind, count in found.items()}


def test_real_edits_that_keep_the_meaning_are_seldom_changed():
    assert kinds("corpora/pairs-iterater.jsonl", "retold").get("changed", 0) < 0.02


def test_real_edits_of_a_fact_are_seldom_held_back():
    found = kinds("corpora/pairs-vitaminc.jsonl", "changed")
    assert found["retold"] + found.get("repeat", 0) < 0.1


@pytest.mark.parametrize("other", ["The flood injured 40 people.", "The flood took 40 homes."])
def test_the_same_number_for_another_thing_hides_no_change(other):
    toll = "The flood has killed 12 people in the valley."
    assert verdict([toll, other], toll.replace("12", "40")).difference == (("12", "40"),)


@pytest.mark.parametrize(
    ("subject", "day", "kind"),
    [
        ("The crash", "03-09", "changed"),
        ("The crash", "09-09", "new"),
        ("The Varn war", "09-09", "changed"),
    ],
)
def test_months_later_a_like_report_is_of_another_event_unless_it_names_the_same(
    subject, day, kind
):
    old = sumfw.Document(f"{subject} killed 12 people.", date="2025-03-01")
    new = sumfw.Document(f"{subject} killed 40 people.", date=f"2025-{day}")
    assert verdict(old, new).kind == kind


def test_a_reworded_figure_is_shown_though_the_same_number_was_read_of_another_thing():
    read = ["The flood has killed 12 people in the northern valley.", "The flood took 40 homes."]
    assert verdict(read, "In the northern valley, 40 are dead in the flood.").kind != "retold"


def test_an_ordinal_is_a_figure():
    old, new = (f"The club is now {place} in the league." for place in ("third", "5th"))
    assert verdict(old, new).difference == (("third", "5th"),)


def test_a_figure_that_a_rewording_only_moves_is_no_change():
    read = "The gale is thought to have left 900 people homeless, and its toll may be 40."
    assert verdict(read, "Officials think the gale killed 40 people last winter.").kind != "changed"
