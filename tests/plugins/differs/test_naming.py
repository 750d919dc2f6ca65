"""An edit names what it is about: the card, or the row, that it is in."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from support import cli

LINES = ["Harbour", "Northern Loop", "Airport & City", "Riverside"]
GOOD, BAD = "Good service", ["Suspended", "Minor delays", "Part closure"]
CARDS = [
    "<div><div>{name}</div><div>{state}</div></div>",
    "<div><div>{state}</div><div>{name}</div></div>",
    "<div><a href='/line'><div>{name}</div></a><p>{state}</p></div>",
    "<div><p>{name}</p><p>Runs to the {name} depot all week.</p><p>{state}</p></div>",
    "<div><h3>{name}</h3><p>{state}</p></div>",
    "<article><span>{state}</span><h3>{name}</h3><p>Runs from the quay all week.</p></article>",
    "<ul><li><div>{name}</div><div>{state}</div></li></ul>",
    "<div><div>{state}</div><div>{name}</div><p>Runs from the quay all week.</p></div>",
    "<dl><dt>{name}</dt><dd>{state}</dd></dl>",
]


def page(body):
    source = sumfw.Source("a.html", f"<main><h1>Status</h1>{body}</main>".encode(), "html")
    return sumfw.create("reader", {"name": "html", "whole": True}).read(source)


def board(card, states):
    return page("".join(card.format(name=name, state=state) for name, state in states.items()))


def changes(old, new):
    """Return each edit's name, old state and new state. The name stands above it or in its row."""
    summary = sumfw.diff(old, new)
    assert not summary.removed
    return {
        (name, pick.was.replace(name, "").strip(), pick.text.replace(name, "").strip())
        for pick in summary.sentences
        for name in LINES
        if name in f"{pick.under} {pick.text}"
    }


# Two of the four lines have a good service, as is usual.
states = st.lists(st.sampled_from([GOOD, *BAD]), min_size=2, max_size=2).flatmap(
    lambda others: st.permutations([GOOD, GOOD, *others])
)


@pytest.mark.parametrize("card", CARDS)
@settings(derandomize=True, deadline=None, max_examples=10)
@given(states, states)
def test_each_state_that_changes_comes_with_its_name(card, old, new):
    found = changes(*(board(card, dict(zip(LINES, own, strict=True))) for own in (old, new)))
    assert found == {each for each in zip(LINES, old, new, strict=True) if each[1] != each[2]}


@pytest.mark.parametrize("name", LINES)
def test_a_new_badge_belongs_to_the_heading_below_it(name):
    card = "<div><div>{state}<h3>{name}</h3></div><p>Runs from the quay all week.</p></div>"
    old = dict.fromkeys(LINES, "")
    (pick,) = sumfw.diff(board(card, old), board(card, old | {name: "Sold out"})).sentences
    assert (pick.under, pick.text) == (f"Status > {name}", "Sold out")


def test_a_card_that_goes_to_the_top_keeps_its_name():
    old = dict.fromkeys(LINES, GOOD)
    new = {"Riverside": "Suspended"} | dict.fromkeys(LINES[:3], GOOD)
    assert changes(board(CARDS[0], old), board(CARDS[0], new)) == {("Riverside", GOOD, "Suspended")}


def test_a_line_that_has_its_own_name_is_not_given_that_of_another():
    card, old = "<div>{name} {state}</div>", dict.fromkeys(LINES, GOOD)
    new = old | {"Northern Loop": "Suspended"}
    (pick,) = sumfw.diff(board(card, old), board(card, new)).sentences
    assert (pick.under, pick.text) == ("Status", "Northern Loop Suspended")


def test_a_state_may_be_a_link():
    card = "<p><a href='/line'>{name}</a></p><p><a href='/state'>{state}</a></p>"
    old = dict.fromkeys(LINES, GOOD)
    found = changes(board(card, old), board(card, old | {"Riverside": "Suspended"}))
    assert found == {("Riverside", GOOD, "Suspended")}


@pytest.mark.parametrize("card", CARDS)
@pytest.mark.parametrize("name", LINES)
def test_a_long_state_has_its_own_name_on_any_card(card, name):
    state = "No boats between the mill and the quay until the new lock gates are in"
    old = dict.fromkeys(LINES, GOOD)
    (pick,) = sumfw.diff(board(card, old), board(card, old | {name: state})).sentences
    assert [each for each in LINES if each in f"{pick.under} {pick.text}"] == [name]


def test_a_long_state_takes_the_place_of_a_short_one():
    card = "<div>{name}</div><div>{state}</div>"
    old = {"Harbour": "Open", "Riverside": "Busy", "Northern Loop": "Shut"}
    state = "No boats between the mill and the quay until further notice"
    found = changes(board(card, old), board(card, old | {"Riverside": state}))
    assert found == {("Riverside", "Busy", state)}


@pytest.mark.parametrize("card", [*CARDS[:3], *CARDS[6:]])
@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize("stop", ["", "."])
def test_a_card_is_read_alike_whatever_the_length_of_its_state(card, count, stop):
    state = f"No boats between the mill and the quay until the new lock gates are in{stop}"
    old = dict.fromkeys(LINES[-count:], GOOD) | {"Riverside": "Busy"}
    pages = board(card, old), board(card, old | {"Riverside": state})
    assert changes(*pages) == {("Riverside", "Busy", state)}
    assert changes(*pages[::-1]) == {("Riverside", state, "Busy")}


def markdown(text):
    return sumfw.create("reader", "md").read(sumfw.Source("a.md", text.encode(), "md"))


@pytest.mark.parametrize("reader", [sumfw.Document, markdown])
@pytest.mark.parametrize("title", ["", "Ferries\n\n", "These boats run today.\n\n"])
@pytest.mark.parametrize("form", ["{}\n{}\n", "{}\n\n{}\n\n", "{}: {}\n\n", "{} {}\n\n"])
@pytest.mark.parametrize("count", [2, 4])
def test_an_edit_in_a_plain_list_of_states_has_its_own_name(reader, title, form, count):
    for name in LINES[:count]:
        old, new = (
            title + "".join(form.format(n, own if n == name else GOOD) for n in LINES[:count])
            for own in ("Busy", "Suspended")
        )
        (pick,) = sumfw.diff(reader(old), reader(new)).sentences
        named = [each for each in LINES if each in pick.under]
        assert named == [name] or (not named and name in pick.text)


def test_the_report_on_a_text_file_names_the_state_that_changed(tmp_path):
    paths = tmp_path / "old.txt", tmp_path / "new.txt"
    for path, state in zip(paths, ("Busy", "Suspended"), strict=True):
        path.write_text(f"Harbour\n\nOpen\n\nRiverside\n\n{state}\n")
    assert "  Riverside\n  ~ Suspended\n" in cli("diff", *paths).stdout


def test_two_cards_that_trade_their_states_are_two_edits():
    card = "<p>{name}</p><p>{state}</p><p>Details</p>"
    old, new = {"Harbour": "Open", "Riverside": "Shut"}, {"Harbour": "Shut", "Riverside": "Open"}
    found = changes(board(card, old), board(card, new))
    assert found == {("Harbour", "Open", "Shut"), ("Riverside", "Shut", "Open")}


@pytest.mark.parametrize("first", [GOOD, "Busy"])
def test_a_state_that_passes_to_the_next_card_is_no_name(first):
    old = dict(zip(LINES, [first, GOOD, "Suspended"], strict=False))
    new = dict(zip(LINES, [first, "Suspended", GOOD], strict=False))
    found = changes(board(CARDS[0], old), board(CARDS[0], new))
    assert found == {(LINES[1], GOOD, "Suspended"), (LINES[2], "Suspended", GOOD)}


def test_a_card_that_goes_is_removed_with_its_state():
    card, old = "<p>{name}</p><p>{state}</p>", {"Harbour": GOOD, "42 Express": GOOD}
    summary = sumfw.diff(board(card, old), board(card, {"Harbour": GOOD}))
    found = {(pick.under, pick.text) for pick in summary.removed}
    assert found == {("Status", "42 Express"), ("Status > 42 Express", GOOD)}


def test_one_headline_is_not_the_name_of_the_next():
    old, new = (
        page("".join(f"<p><a href='/a'>{line}</a></p>" for line in ["Bus fares rise", *own]))
        for own in (["Mill loses a sail"], ["Mayor arrested", "Jobs cut by 40."])
    )
    summary = sumfw.diff(old, new)
    assert {(pick.under, pick.was) for pick in summary.sentences} == {("Status", None)}


def test_rows_with_one_first_cell_are_told_apart_by_their_other_words():
    def table(*rows):
        cells = "".join(
            f"<tr><td>East</td><td>{boat}</td><td>${fee}</td></tr>" for boat, fee in rows
        )
        return page(f"<table><tr><th>Quay</th><th>Boat</th><th>Fee</th></tr>{cells}</table>")

    summary = sumfw.diff(table(("Yacht", 40)), table(("Canoe", 5), ("Yacht", 55)))
    found = {pick.text: pick.was for pick in summary.sentences}
    assert found == {"East Canoe $5": None, "East Yacht $55": "East Yacht $40"}
