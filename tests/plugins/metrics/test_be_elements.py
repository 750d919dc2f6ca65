"""The rules that cut a tree into elements, on written trees and on the treebank's."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.written_trees import tree
from sumfw_plugins.metrics.be.elements import extract_elements
from sumfw_plugins.metrics.be.matching import compute_recall
from sumfw_plugins.metrics.be.trees import Treebank, cut_tree, read_conllu
from support import shared

PAST, PRESENT = "Tense=Past|VerbForm=Part", "Tense=Pres|VerbForm=Part"


def spelled(parsed):
    return {"+".join(term.text for term in element.terms) for element in extract_elements(parsed)}


def test_single_words_are_nouns_verbs_and_adjectives():
    (parsed,) = read_conllu(
        tree(
            "They PRON 4 nsubj, have AUX 4 aux, quickly ADV 4 advmod, shut VERB 0 root,"
            " the DET 8 det, 3 NUM 8 nummod, old ADJ 8 amod, roads/road NOUN 4 obj"
        )
    )
    assert spelled(parsed) == {"shut", "old", "road", "3+road", "old+road", "shut+road"}


RULES = {
    "a name is one word": (
        "Ada PROPN 3 nsubj, Okafor PROPN 1 flat, joined/join VERB 0 root,"
        " United/unite VERB 5 amod, Mills/Mill PROPN 3 obj",
        "ada okafor+join, join+united mills",
    ),
    "a title is no part of a name": (
        "Mayor PROPN 2 nmod:desc, Okafor PROPN 0 root",
        "mayor+okafor",
    ),
    "a verb takes its particle": (
        "Crews/crew NOUN 2 nsubj, gave/give VERB 0 root, up ADP 2 compound:prt",
        "crew+give up",
    ),
    "a number is one word": (
        "toll NOUN 2 nsubj, rose/rise VERB 0 root, to ADP 5 case, 1,2 NUM 5 compound,"
        " million NUM 2 obl",
        "toll+rise, rise+to+12 million",
    ),
    "a preposition may be several words": (
        "shut VERB 0 root, because ADP 4 case, of ADP 2 fixed, rain NOUN 1 obl",
        "shut+because of+rain",
    ),
    "a passive is made active": (
        "Dam NOUN 3 nsubj:pass, was AUX 3 aux:pass, hit VERB 0 root, by ADP 5 case, ice NOUN 3 obl",
        "hit+dam, ice+hit",
    ),
    "a perfect is not a passive": (
        f"Ice NOUN 3 nsubj, has AUX 3 aux, hit VERB 0 root {PAST}, and CCONJ 5 cc,"
        f" sunk VERB 3 conj {PAST}",
        "ice+hit, ice+sunk",
    ),
    "joined passives": (
        f"Dam NOUN 3 nsubj:pass, was AUX 3 aux:pass, hit VERB 0 root {PAST},"
        f" sunk VERB 3 conj {PAST}",
        "hit+dam, sunk+dam",
    ),
    "participles": (
        f"rising/rise VERB 2 amod {PRESENT}, river NOUN 0 root, fed/feed VERB 2 acl {PAST}",
        "river+rise, feed+river",
    ),
    "a relative pronoun is its noun": (
        "dam NOUN 0 root, that PRON 4 obj PronType=Rel, Hale PROPN 4 nsubj,"
        " built/build VERB 1 acl:relcl",
        "hale+build, build+dam",
    ),
    "conjuncts share a relation": (
        "Ada PROPN 3 nsubj, Ben PROPN 1 conj, swam VERB 0 root, in ADP 5 case,"
        " lake NOUN 3 obl, sea NOUN 5 conj",
        "ada+swam, ben+swam, swam+in+lake, swam+in+sea",
    ),
    "a complement takes the subject": (
        "Ada PROPN 2 nsubj, began VERB 0 root, swim VERB 2 xcomp",
        "ada+began, began+swim, ada+swim",
    ),
    "or the object": (
        "Ada PROPN 2 nsubj, told VERB 0 root, Ben PROPN 2 iobj, swim VERB 2 xcomp",
        "ada+told, told+ben, told+swim, ben+swim",
    ),
    "a predicate adjective": ("river NOUN 3 nsubj, is AUX 3 cop, high ADJ 0 root", "high+river"),
    "a predicate place": (
        "dam NOUN 4 nsubj, is AUX 4 cop, in ADP 4 case, Orlen PROPN 0 root",
        "dam+in+orlen",
    ),
}


@pytest.mark.parametrize(("words", "expected"), RULES.values(), ids=RULES)
def test_rule(words, expected):
    (parsed,) = read_conllu(tree(words))
    assert {element for element in spelled(parsed) if "+" in element} == set(expected.split(", "))


def test_tokens_of_several_words_and_empty_nodes():
    rows = tree("de ADP 3 case, le DET 3 det, pont NOUN 0 root").strip()
    blanks = "\t_" * 8
    (parsed,) = read_conllu(f"# text = du pont\n1-2\tdu{blanks}\n{rows}\n3.1\tx{blanks}\n")
    assert [word.token for word in parsed] == ["du", "", "pont"]


RELATIONS = [
    "nsubj",
    "nsubj:pass",
    "obj",
    "obl",
    "case",
    "conj",
    "xcomp",
    "acl",
    "amod",
    "compound",
    "flat",
    "appos",
    "nmod",
]
WORDS = st.tuples(
    st.sampled_from(["Dam", "of", ".", ",", "_", "by"]),
    st.sampled_from(["NOUN", "PROPN", "VERB", "ADJ", "NUM", "PRON", "ADP"]),
    st.integers(0, 20),
    st.sampled_from(RELATIONS),
    st.sampled_from(["_", PAST, "PronType=Rel"]),
)


@given(st.lists(WORDS, min_size=1, max_size=12), st.integers(0, 30))
def test_any_tree_however_wrong_matches_itself(words, length):
    rows = [
        f"{i}\t{form}\t_\t{upos}\t_\t{features}\t{head % i}\t{relation}\t_\t_"
        for i, (form, upos, head, relation, features) in enumerate(words, 1)
    ]
    elements = list(extract_elements(cut_tree(read_conllu("\n".join(rows))[0], length)))
    assert compute_recall(elements, elements) == bool(elements)


@pytest.fixture(scope="module")
def ewt():
    """Each tree of the treebank, with its text and its rows as the file has them."""
    text = shared("corpora/en_ewt-ud-test.conllu").read_text("utf-8")
    blocks = [block.splitlines() for block in text.strip().split("\n\n")]
    return [
        (
            parsed,
            next(line[9:] for line in lines if line.startswith("# text = ")),
            {row[0]: row for row in (line.split("\t") for line in lines) if row[0].isdigit()},
        )
        for parsed, lines in zip(read_conllu(text), blocks, strict=True)
    ]


def test_every_sentence_of_the_treebank_is_found_by_its_text(ewt):
    trees = Treebank(str(shared("corpora/en_ewt-ud-test.conllu")))
    for parsed, text, _ in ewt:
        (found,) = trees.find(text)
        assert "".join(word.token for word in found) == "".join(word.token for word in parsed)


def test_the_rules_agree_with_the_treebank_s_enhanced_graph(ewt):
    """Its DEPS column, which `be` never reads, spells out shared subjects and antecedents."""
    wanted = found = 0
    for parsed, _, rows in ewt:
        elements = {element.replace(" ", "+") for element in spelled(parsed)}
        ends = {
            (words[0], word) for e in elements for words in [e.split("+")] for word in words[1:]
        }
        for row in (row for row in rows.values() if row[3] == "NOUN"):
            for head, relation in (edge.split(":", 1) for edge in row[8].split("|") if edge != "_"):
                if head in rows and rows[head][3] == "VERB":
                    noun, verb = row[2].lower(), rows[head][2].lower()
                    active = relation in ("nsubj", "nsubj:xsubj", "obl:agent")
                    if active or relation in ("obj", "nsubj:pass"):
                        wanted += 1
                        found += ((noun, verb) if active else (verb, noun)) in ends
    assert wanted > 1000
    assert found / wanted > 0.95
