import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from support import shared


def trimmed(text, date=None, rewriter="trim", **options):
    """The most trimmed form of each line."""
    options |= {"rewriters": [rewriter], "filters": [], "preprocessor": "lines", "all": True}
    return sumfw.summarize(sumfw.Document(text, date=date), **options).text


def words(text):
    return re.findall(r"\w+", text.lower())


def only_deletes(source, shown):
    remaining = iter(words(source))
    return all(word in remaining for word in words(shown))


@pytest.mark.parametrize(
    "marked",
    [
        "The wave was 5 metres< (16 feet)> high.",
        "The World Health Organization< (WHO)> has sent a team.",
        "The dam cost £4 million< (US$5 million)> to build.",
        "Ann Lee<, the town's mayor,> has resigned.",
        "On Monday, Ann Lee<, head of the port,> resigned.",
        "The dam<, which was built in 1968,> held.",
        "The dam<, an earth bank built in 1931,> stands above the town.",
        "The flood hit Kestwick<, a town on the coast>, police said.",
        "The flood reached Kestwick<, which lost its bridge>.",
        "The flood closed six roads<, including the coast road>.",
        "Ann Lee<, who runs the ferry,> has rowed 8 km< (5 miles)>.",
    ],
)
def test_it_cuts(marked):
    assert trimmed(re.sub("[<>]", "", marked)) == re.sub("<.*?>", "", marked)


@pytest.mark.parametrize(
    "text",
    [
        "The dam, which was not inspected, held.",
        "The dam, which wasn't inspected, held.",
        "Ann Lee, who allegedly took the money, has resigned.",
        "Ann Lee took the money, which she denies.",
        "The road will open (if the river falls) on Monday.",
        "The road will open on Monday, depending on the weather.",
        "The rebels shot down a jet, state television said.",
        "The raid killed 40 people (according to the rebels).",
        "Ann Lee, a spokeswoman for the rebels, claimed that 40 died.",
        "Otherwise, the dam will fail.",
        "But for the dam, the town would have flooded.",
        'She said "the dam (which is old) will hold".',
        "She said, ``The dam, which is old, will hold.''",
        "The dam that was built in 1968 held.",
        "France, the Netherlands and Spain, have sent boats.",
        "Boats came from France, the Netherlands and Spain.",
        "After visiting Kestwick, the minister resigned.",
        "Lee, a witness recalled, had left.",
        "The dam, a bridge, houses and roads were hit.",
        "I found one — actually two — myself.",
        "Traffic stopped dead — as the court put it — on the bridge.",
        "In Kestwick, a crowd gathers.",
        "Lee, who was arrested, charged and released, has left.",
        "Police say the council, which meets today will decide.",
        "The river burst its banks, killing 12 people.",
        "It opened on May 12, 2025, and closed.",
        "The clerk took the cash (detectives reckon) and fled.",
        "The vaccine works (in ferrets) and goes on sale soon.",
        "Entry is free (when booked online) all summer.",
        "The raid killed 40 in Kestwick (Rebel Radio).",
        "The coach fixed the match — or so the fans have it — last spring.",
        "The line will open in May, barring more strikes.",
        "The line will open in May, failing a new strike.",
        "Dogs may run free, where signs allow.",
        "The water is safe in Kestwick, at least for adults.",
        "The firm said every worker was paid, which was a lie.",
        "The firm said every worker was paid, which was nonsense.",
        "The report, which was a lie, cleared the firm.",
        "The best batters were Lee, 61, and Khan, 54.",
        "The best batters were Lee (61) and Khan (54).",
        "The best batter was Lee, 61, followed by Khan.",
        "The mayor praised Kestwick, which was nonsense.",
        "The quake killed 40 in Kestwick, which officials dispute.",
        "The ferry stopped when Ann Lee, the owner of the pier raised the toll.",
        "Boats must (1) stop and (2) wait.",
    ],
)
def test_it_keeps(text):
    assert trimmed(text) == text


def test_a_quotation_goes_on_past_its_first_sentence():
    text = '"We are safe. But the dam (an old one) held. We will stay," she said.'
    assert not any(p.shown for p in sumfw.summarize(text, config="brief", filters=[]).sentences)


def test_a_weekday_goes_only_if_it_is_the_documents_own():
    text = "The mayor resigned on Tuesday after the flood."
    assert trimmed(text, "2025-03-04") == "The mayor resigned after the flood."
    for whole in ("On Tuesday, the mayor resigned.", "They agreed to meet on Tuesday."):
        assert trimmed(whole, "2025-03-04") == whole
    assert trimmed("The ban starts on Tuesday.", "2025-03-04") == "The ban starts on Tuesday."
    assert trimmed(text, "2025-03-06") == trimmed(text) == text
    assert trimmed(text, "2025-03-04", {"name": "trim", "day": False}) == text


def test_beyond_english_only_an_abbreviation_goes():
    text = "Mais l'Union européenne (UE), qui aide, compte 12 morts (selon la police)."
    assert trimmed(text, language="fr") == text.replace(" (UE)", "")


def test_a_clause_stays_where_it_holds_what_recurs():
    lead = "The mayor, who opened the flood barrier, has resigned."
    others = ["Crews opened the flood barrier at dawn.", "They opened the flood barrier too late."]
    options = {"filters": [], "sentences": 1, "rewriters": ["trim"]}
    echo = "Now the mayor has resigned."
    assert sumfw.summarize([lead, *others, echo], ranker=First(), **options).text == lead


class First:
    def rank(self, context):
        return [float(sentence is context.new[0]) for sentence in context.candidates]


PARTS = [
    *re.findall(
        r"\S+", "But Lee the dam which who held was said that also not may if 52 Tuesday on"
    ),
    *[",", ",", ",", "(", ")", "—", '"', "However,", "including"],
]


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=16))
def test_it_only_deletes_and_never_a_negation_doubt_condition_or_source(parts):
    text = re.sub(r" (?=[,)])|(?<=\() ", "", " ".join(parts)) + "."
    shown = trimmed(text, "2025-03-04", ranker="lead")
    assert only_deletes(text, shown)
    for word in "not", "may", "if", "said":
        assert words(shown).count(word) == words(text).count(word)


def treebank():
    """Each sentence, and the words of its root and subject, as people annotated them."""
    files = [shared(f"corpora/en_ewt-ud-{part}.conllu") for part in ("dev", "test")]
    for block in "".join(file.read_text("utf-8") for file in files).split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if line[0].isdigit()]
        for root in (row for row in rows if row[7] == "root"):
            subjects = [row[1] for row in rows if row[6] == root[0] and "subj" in row[7]]
            if subjects:
                yield re.search("# text = (.*)", block)[1], words(" ".join([root[1], *subjects]))


def test_it_keeps_the_root_and_subject_that_a_treebank_marks():
    core = dict(treebank())
    document = "\n\n".join(core)
    options = {"filters": [], "preprocessor": "lines", "all": True, "ranker": "lead"}
    picks = [p for p in sumfw.summarize(document, rewriters="trim", **options).sentences if p.shown]
    assert len(picks) > 10
    assert all(only_deletes(pick.text, pick.shown) for pick in picks)
    lost = [p.text for p in picks if {*core[p.text]} & {*words(p.text)} - {*words(p.shown)}]
    assert not lost
