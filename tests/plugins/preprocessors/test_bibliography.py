import textwrap

import pytest

import sumfw

BODY = [
    "Tides wear the quay away (Roe et al., 2009; Dale and Finn, 2014).",
    "Roe et al. (2009) found that granite lasts longest, and Dale (2014, pp. 3-9) agrees.",
    "The survey ended in 2021.",
]
STYLES = {
    "APA": [
        "Dale, K., & Finn, O. (2014). Salt does not harm a quay. Coastal Works, 8(2), 11-29.",
        "Roe, M. (2009). The wear of stone in the sea. Kestwick: Harbour Books.",
    ],
    "Vancouver": [
        "1. Dale K, Finn O. Salt does not harm a quay. Coast Works. 2014;8(2):11-29.",
        "2. Roe MJ, Ash T, et al. The wear of stone in the sea. Mar Eng. 2009;3:101-9.",
    ],
    "IEEE": [
        '[1] K. Dale and O. Finn, "Salt does not harm a quay," in Proc. Coasts, 2014, pp. 11-29.',
        "[2] M. Roe, The Wear of Stone in the Sea. Kestwick: Harbour Books, 2009.",
    ],
    "Harvard": [
        "Dale K and Finn O (2014) Salt does not harm a quay. Coastal Works 8: 11-29.",
        "Roe M (2009) The Wear of Stone in the Sea. Kestwick: Harbour Books.",
    ],
    "German": [
        "Dale, Karin (2014): Salt does not harm a quay. Berlin: Hafen Verlag.",
        "Roe et al. (2009): The wear of stone in the sea. Kestwick: Harbour Books.",
    ],
    "Chicago": [
        'Dale, Karin, and Olav Finn. "Salt Does Not Harm a Quay." Coastal Works 8 (2014): 11-29.',
        "Roe, Mary. The Wear of Stone in the Sea. Kestwick: Harbour Books, 2009.",
    ],
    "ACL": [
        "Karin Dale and Olav Finn. 2014. Salt does not harm a quay. In Proceedings of Coasts.",
        "Mary Roe, Tom Ash, and Ida Berg. 2009. The wear of stone. Coastal Works, 3:101-109.",
    ],
}


def sentences(text, kind="txt"):
    documents = sumfw.create("reader", kind).read(sumfw.Source(f"a.{kind}", text.encode(), kind))
    return [sentence.text for sentence in sumfw.Pipeline().analyse(documents)]


@pytest.mark.parametrize("entries", STYLES.values(), ids=STYLES)
@pytest.mark.parametrize("heading", [[], ["References"], ["What we read"]])
def test_a_bibliography_is_set_aside_and_the_prose_around_it_stays(entries, heading):
    after = "The appendix lists every quay that we saw in 2020."
    paragraphs = [*BODY, *heading, *entries, after]
    wrapped = [textwrap.fill(each, 60) for each in paragraphs]
    for layout in ("\n\n".join(paragraphs), "\n\n".join(wrapped)):
        assert sentences(layout) == [*BODY, after]
    marked = [*BODY, *(f"## {each}" for each in heading), *entries, after]
    assert sentences("\n\n".join(marked), "md") == [*BODY, after]


def test_entries_on_adjacent_lines_need_no_heading():
    assert sentences("\n\n".join([*BODY, "\n".join(STYLES["IEEE"])])) == BODY


@pytest.mark.parametrize(
    "entry", [STYLES["APA"][0], "World Ports Council (2019). Salt harms quays. Geneva: WPC."]
)
def test_a_heading_is_enough_for_one_entry(entry):
    assert sentences("\n\n".join([*BODY, "7 Bibliography", entry])) == BODY


@pytest.mark.parametrize(
    "section",
    [
        ["References", "We will ask two former employers for references in May 2025."],
        ["Sources of error", "The gauge failed in 2019.", "It was replaced in 2020."],
        ["Mayors", "J. Roe, a pilot, won in 1998.", "K. Dale, a grocer, won in 2002."],
    ],
)
def test_prose_that_resembles_a_bibliography_stays(section):
    assert sentences("\n\n".join([*BODY, *section])) == [*BODY, *section[1:]]


def test_a_text_that_is_only_a_bibliography_does_not_vanish():
    assert "Salt does not harm a quay." in sentences("\n\n".join(STYLES["APA"]))


def test_diff_sees_an_edit_in_a_bibliography():
    old = "\n\n".join([*BODY, "References", *STYLES["APA"]])
    [edit] = sumfw.diff(old, old.replace("does not harm", "does harm")).sentences
    assert "does harm" in edit.text


def test_a_papers_title_block_is_no_bibliography():
    front = ["K. Dale and O. Finn, Kestwick, 2021.", "M. Roe, Coastal Works 8(2), 2021."]
    assert sentences("\n\n".join(["# Tides and quays", *front, *BODY]), "md") == [*front, *BODY]
