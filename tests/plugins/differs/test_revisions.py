"""Numbered lists, changelogs, copied sections, and the order of a big revision's edits."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw


def markdown(text):
    return sumfw.create("reader", "md").read(sumfw.Source("a.md", text.encode(), "md"))[0]


def shown(old, new, reader=markdown):
    summary = sumfw.diff(reader(old), reader(new))
    picks = (*summary.sentences, *summary.removed)
    return sorted((pick for pick in picks if not pick.mark), key=lambda pick: -pick.score)


STEPS = ["Cast off.", "Hoist the sail.", "Steer north.", "Drop the anchor.", "Row ashore."]


def numbered(steps):
    return "Do this:\n\n" + "".join(f"{at}. {step}\n" for at, step in enumerate(steps, 1))


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.permutations(STEPS))
def test_the_steps_that_are_not_reported_kept_their_order(steps):
    moved = shown(numbered(STEPS), numbered(steps), sumfw.Document)
    assert bool(moved) == (steps != STEPS)
    kept = [step for step in steps if not any(step in pick.text for pick in moved)]
    assert kept == sorted(kept, key=STEPS.index)
    for pick in moved:
        assert pick.was_under == f"Do this: > item {STEPS.index(pick.text[3:]) + 1}"


def test_a_new_step_moves_no_other():
    (pick,) = shown(numbered(STEPS), numbered(["Check the tide.", *STEPS]), sumfw.Document)
    assert pick.text == "1. Check the tide."


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Sold out", "In stock"),
        ("rm -r /tmp/x", "rm -r / tmp/x"),
        ("pip install -e .", "pip install -e"),
        ("serve -v", "serve -V"),
        ("serve --safe", "serve -safe"),
        ('echo "$HOME"', "echo '$HOME'"),
        ("It is safe.", "It is safe?"),
    ],
)
def test_an_edit_of_a_short_block_is_shown(old, new):
    page = "The shop is open all week.\n\n{}\n\nWe ship on the next day."
    assert new in [pick.text for pick in shown(page.format(old), page.format(new), sumfw.Document)]


OLD_RELEASE = "## 1.0.0\n\n- Read tide tables. They may be large. Issue #7\n- Update the charts.\n"
ENTRIES = [
    "Draw 3 buoys at once. It is not slow. Issue #11",
    "Update the charts.",
    "Deprecate the old compass. Issue #12",
    "Fix a security hole in the log. Issue #13",
]


@pytest.mark.parametrize("reader", [markdown, sumfw.Document])
def test_entries_are_whole_and_the_urgent_come_first(reader):
    release = "## 1.1.0\n\n" + "".join(f"- {entry}\n" for entry in ENTRIES)
    entries = shown(OLD_RELEASE, f"{release}\n{OLD_RELEASE}", reader)
    assert [pick.text for pick in entries] == [*ENTRIES[2:], *ENTRIES[:2]]
    assert {pick.under for pick in entries} == {"1.1.0"}


def test_an_edited_entry_is_whole():
    (pick,) = shown(OLD_RELEASE, OLD_RELEASE.replace("#7", "#8"))
    assert pick.text == "Read tide tables. They may be large. Issue #8"


def test_a_point_stands_under_the_start_of_its_entry():
    old = OLD_RELEASE.replace("#7\n", "#7\n  - Of rivers.\n")
    (pick,) = shown(old, old.replace("rivers.\n", "rivers.\n  - And lakes.\n"))
    assert pick.under == "1.0.0 > Read tide tables. They may be large. Issue #7"


TERMS = """### Fees

A locker costs $10 for each month of use. Keys are handed out at the front desk.

### Care

You must keep the locker clean and dry. Food may never be left there overnight. Ask us.

### Ending

Either side can end the hire by letter. We return the deposit within a week.
"""


def both(first, second):
    return f"# Lockers\n\n## One set\n\n{first}\n## Another set\n\n{second}"


def clauses(picks):
    return [(pick.was, pick.text) for pick in picks if pick.text.endswith(".")]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("word", ["$10", "overnight", "a week"])
def test_coming_terms_beside_the_current_show_only_what_differs(order, word):
    added = "Goods left behind are sold at auction."
    coming = TERMS.replace(word, f"{word} or so").replace("letter.", f"letter. {added}")
    picks = shown(f"# Lockers\n\n{TERMS}", both(*[TERMS, coming][::order]))
    assert [pick.was_under for pick in picks] == [None] * 4  # With the two new headings.
    found = dict(clauses(picks))
    assert found.pop(None) == added
    ((was, now),) = found.items()
    assert now == was.replace(word, f"{word} or so")


@pytest.mark.parametrize("order", [1, -1])
def test_when_the_old_terms_go_only_what_stands_nowhere_is_removed(order):
    coming = TERMS.replace("$10", "$25")
    found = clauses(shown(both(*[TERMS, coming][::order]), f"# Lockers\n\n{coming}"))
    assert [was or text for was, text in found] == ["A locker costs $10 for each month of use."]


@pytest.mark.parametrize("place", ["Ask us.", "within a week.\n\n### Forbidden\n\n"])
def test_a_known_clause_under_another_heading_is_an_edit(place):
    clause = "Keys are handed out at the front desk."
    new = TERMS.replace(place.split("\n")[0], f"{place} {clause}")
    assert clauses(shown(TERMS, new)) == clauses(shown(new, TERMS)) == [(None, clause)]


def test_what_is_new_to_the_reader_comes_first():
    damages = "Scraping our site incurs damages of $15,000."
    retold = "You must keep the keys at the front desk."
    new = TERMS.replace("Ask us.", "").replace("letter.", f"letter. {retold} {damages}")
    assert [pick.text for pick in shown(TERMS, new)] == [damages, "Ask us.", retold]


@pytest.mark.parametrize(("name", "count"), [("Cupboard", 2), ("Locker", 1)])
def test_a_rewording_is_news_once(name, count):
    first, *others = shown(TERMS, TERMS.replace("locker", name))
    assert [pick.score < first.score for pick in others] == [True] * (count - 1)


RULES = (
    "Hoses are set out in {} {}.\n\nFires are banned by {} {}.\n\nHens are kept under {} {}.\n\n"
)
GONE, COME = "Sheds need a permit.", "The committee may enter your plot."


def rules(word, *numbers):
    return RULES.format(*(part for number in numbers for part in (word, number)))


@pytest.mark.parametrize(
    ("word", "old", "new"),
    [
        ("Section", ["4.1", "7(b)", "IX"], ["5.3", "7(c)", "X"]),
        ("bylaw", [4, 7, 11], [5, 8, 12]),
        ("Ziffer", [4, 7, 11], [3, 6, 10]),
        ("Standing Order", [4, 7, 11], [6, 9, 13]),
    ],
)
def test_new_substance_comes_first_then_removals_and_then_renumbering(word, old, new):
    picks = shown(rules(word, *old) + GONE, f"{COME}\n\n{rules(word, *new)}")
    assert [pick.was or pick.text for pick in picks][:2] == [COME, GONE]
    assert len(picks) == 5


@pytest.mark.parametrize(
    ("word", "new"), [("item", [4, 7, 12]), ("note", [40, 43, 47]), ("about", [5, 8, 12])]
)
def test_a_number_that_did_not_shift_with_others_is_a_changed_figure(word, new):
    picks = shown(rules(word, 4, 7, 11), f"{COME}\n\n{rules(word, *new)}")
    assert picks[-1].text == COME


def test_a_clause_with_a_new_number_is_only_renumbered():
    clause = "{0}.2 Survival. Sections 1 and {0}.7 survive the end of the hire."
    picks = shown(clause.format(12), f"{clause.format(16)}\n\n{COME}")
    assert picks[0].text == COME


def test_a_heading_that_comes_or_goes_moves_nothing_below_it():
    new = TERMS.replace("dry. ", "dry.\n\n### Food\n\n")
    assert [pick.text for pick in shown(TERMS, new)] == ["Food"]
    assert [pick.text for pick in shown(new, TERMS)] == ["Food"]


@pytest.mark.parametrize(
    ("form", "is_stamp"),
    [
        ("Last updated: {} March 2025", True),
        ("These terms were last revised on May {}, 2025.", True),
        ("Effective date: 2025-03-0{}", True),
        ("© 202{} Harbour Lockers Ltd", True),
        ("Effective {} March 2025, lockers cost more.", False),
        ("The hire ends on {} March 2025.", False),
    ],
)
def test_the_date_of_the_page_itself_comes_last(form, is_stamp):
    old, new = (f"{form.format(n)}\n\n{TERMS}" for n in (4, 5))
    picks = shown(f"{old}\n{GONE}", f"{new}\n{COME}")
    assert picks[-1 if is_stamp else 0].was == form.format(4)


@pytest.mark.parametrize("length", [1, 50])
def test_the_indentation_of_code_is_an_edit(length):
    old = (
        "Run it.\n\n```\n"
        + "".join(f"tie({n})\n" for n in range(length))
        + "if wet:\n  bail()\n```"
    )
    (pick,) = shown(old, old.replace("  bail", "bail"))
    assert pick.difference == (("bail() (indented by 2)", "bail() (indented by 0)"),)


def test_an_urgent_entry_comes_first_under_the_one_release_of_a_readme():
    old = f"# Rope\n\n{GONE}\n\n## 1.0\n\n- The first release.\n"
    new = old.replace("## 1.0", "## 1.1\n\n- Add 3 knots.\n- Fix a security hole.\n\n## 1.0")
    assert shown(old, new)[0].text == "Fix a security hole."


def test_a_table_that_loses_its_header_keeps_its_rows():
    old = "# Fees\n\n| Boat | Fee |\n|-|-|\n| Canoe | $5 |\n| Yacht | $40 |\n"
    assert [pick.text for pick in shown(old, old.replace("Boat | Fee", "|"))] == ["Boat Fee"]
