import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from sumfw.toolkit.outline import cells, outlined, under

CLAUSE = "This agreement governs your use of the service and of all its software, in part {}."


def read(text, kind):
    return sumfw.create("reader", kind).read(sumfw.Source(f"a.{kind}", text.encode(), kind))[0]


def place(document, words):
    return under(document, document.text.index(words))


def rows(document):
    return [cells(document, b) for b in outlined(document).outline if b.kind == "row"]


def site(main):
    return read(
        '<html><body><div class="menu"><ul><li><a href="/a">Products</a></ul></div>'
        f"<main>{main}</main>"
        '<div class="footer"><h4>Company</h4><ul><li>Since 1990</ul></div></body></html>',
        "html",
    )


MARKDOWN = "# A\n\n## B\n\nRead this. You may:\n\n- copy\n  - in part\n\nAfter it.\n\n## C\n\nLast."
HTML = (
    "<h1>A</h1><h2>B</h2><p>Read this. You may:<ul><li>copy<ul><li>in part</ul></ul>"
    "<p>After it.<h2>C</h2><p>Last."
)


@pytest.mark.parametrize(("text", "kind"), [(MARKDOWN, "md"), (MARKDOWN, "txt"), (HTML, "html")])
def test_a_sentence_knows_its_headings_and_introductions(text, kind):
    document = read(text, kind)
    found = [place(document, words) for words in ("copy", "in part", "After", "Last")]
    assert found == ["A > B > You may:", "A > B > You may: > copy", "A > B", "A > C"]


FLOOD, WAR = "Damage by a flood in the cellar", "Losses that are due to war or riots"


@pytest.mark.parametrize(
    ("lines", "headings"),
    [
        (["Refunds", CLAUSE], ["Refunds"]),
        (["Terms", "By Ann Lee", CLAUSE], ["Terms"]),
        ([CLAUSE, "Not covered", FLOOD, WAR], ["Not covered"]),
        ([CLAUSE, "Part Two", "Refunds", CLAUSE], ["Refunds"]),
        ([CLAUSE, "Milk", "Eggs"], []),
        (["Buy these.", "Milk", "Eggs", "That is all."], []),
        ([CLAUSE, "Harbour", "Open", "Riverside", "Busy", CLAUSE], []),
        (["Harbour: Open", "Riverside: Busy", CLAUSE], []),
    ],
)
def test_a_bare_line_of_plain_text_is_a_heading_unless_it_is_among_its_peers(lines, headings):
    document = outlined(sumfw.Document("\n\n".join(lines)))
    found = [document.text[b.start : b.end] for b in document.outline if b.kind == "heading"]
    assert found == headings


def test_bare_phrases_of_plain_text_are_a_list_under_their_introduction():
    document = sumfw.Document("\n\n".join(["Not covered:", FLOOD, WAR, FLOOD, CLAUSE]))
    assert (place(document, WAR), place(document, CLAUSE)) == ("Not covered:", "")


def test_a_feeds_body_has_an_outline_without_its_trailer():
    body = f"<![CDATA[{HTML}<p>Read more]]>"
    feed = f'<rss version="2.0"><channel><item><description>{body}</description></item></channel>'
    document = read(f"{feed}</rss>", "rss")
    assert document.outline == read(HTML, "html").outline


def test_a_line_in_bold_is_a_heading():
    assert place(read("<p><b>Refunds</b><p>None are given.", "html"), "None") == "Refunds"
    assert place(read("**Refunds**\n\nNone are given.", "md"), "None") == "Refunds"


def test_cells_keep_their_columns_past_gaps_spans_and_pictures():
    table = """<table><tr><th>Plan<th>Seats<th>Audit
        <tr><td rowspan=2>Pro<td>5<td><img alt=Yes><tr><td>9<td>No
        <tr><td colspan=2>Free<td>No<tr><td>Team<td><td>Yes</table>"""
    assert rows(read(table, "html")) == [
        [("Plan", "Pro"), ("Seats", "5"), ("Audit", "Yes")],
        [("Plan", "Pro"), ("Seats", "9"), ("Audit", "No")],
        [("Plan", "Free"), ("Audit", "No")],
        [("Plan", "Team"), ("Audit", "Yes")],
    ]


def test_an_invisible_cell_keeps_its_column():
    table = "<table><tr><th>Plan<th>Was<th>Now<tr><td>Pro<td style=visibility:hidden>$5<td>$9"
    assert rows(read(table, "html")) == [[("Plan", "Pro"), ("Now", "$9")]]


@pytest.mark.parametrize("term", ["Not covered", "Not covered:", "<b>Not</b> covered."])
@pytest.mark.parametrize("form", ["{}", "<p>{}</p>", "<ul><li>{}</ul>"])
def test_a_definition_is_an_item_under_its_term(term, form):
    flood = "Damage that is caused by floods and rising groundwater."
    terms = (
        f"<dl><dt>Covered<dd>Damage by fire to the house.<dt>{term}<dd>{form.format(flood)}</dl>"
    )
    document = site(f"<h1>Policy</h1><p>{CLAUSE}</p>{terms}")
    assert document.block_at(document.text.index(flood)).kind == "item"
    assert place(document, flood).rstrip(":.") == "Policy > Not covered"


def test_a_table_that_lays_out_a_page_has_no_rows():
    assert not rows(read(f"<table><tr><td>Menu<td><h2>Terms</h2><p>{CLAUSE}</table>", "html"))


def test_a_row_is_one_sentence_and_a_heading_none():
    document = read("# Plans\n\n| Plan | Price |\n|-|-|\n| Basic | $10 |\n| Pro | $20 |", "md")
    assert document.text == "Plans\n\nPlan\n\nPrice\n\nBasic\n\n$10\n\nPro\n\n$20"
    picks = sumfw.summarize(document, all=True, filters=[]).sentences
    assert [(pick.text, pick.under) for pick in picks] == [
        ("Basic $10", "Plans > Plan | Price"),
        ("Pro $20", "Plans > Plan | Price"),
    ]


def test_terms_keep_the_sections_that_are_named_like_a_pages_furniture():
    names = ["intro", "cookies", "social-media", "comments", "contact"]
    document = site(
        "<h1>Terms</h1>"
        + "".join(
            f'<section id="{name}"><h2>On {name}</h2><p>{CLAUSE.format(name)}</p></section>'
            for name in names
        )
    )
    assert [place(document, f"part {name}") for name in names] == [f"Terms > On {n}" for n in names]
    assert "Products" not in document.text
    assert "1990" not in document.text


def test_a_price_list_keeps_its_prices():
    cards = "".join(
        f'<div class="card"><h3>{plan}</h3><div class="price"><span>{price}</span></div>'
        '<ul><li>Mail support</ul><a href="/buy">Buy now</a></div>'
        for plan, price in [("Basic", "$10"), ("Pro", "$20")]
    )
    document = site(f"<h1>Plans</h1><p>{CLAUSE}</p><section>{cards}</section>")
    assert [place(document, price) for price in ("$10", "$20")] == ["Plans > Basic", "Plans > Pro"]


def test_a_changelog_keeps_every_release():
    releases = "".join(
        f'<article><h2><a href="/{n}">1.{n}</a></h2><ul><li>{CLAUSE.format(n)}</ul></article>'
        for n in range(3)
    )
    document = site(f"<h1>Changes</h1>{releases}")
    assert all(place(document, f"part {n}").endswith(f"1.{n}") for n in range(3))


@pytest.mark.parametrize(("form", "kind"), [("Terms.\n\n    {}", "md"), ("<pre>{}</pre>", "html")])
def test_prose_that_is_set_as_code_is_read(form, kind):
    assert CLAUSE.format("one") in read(form.format(CLAUSE.format("one")), kind).text
    assert "total" not in read(form.format("total = sum(x[i] for i in y) / len(y)"), kind).text


TAGS = "<table> <tr> <td> <th> </table> <ul> <li> </ul> <h2> </h2> <p> <b> <br> <a> <main> a 1. |"


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*TAGS.split(), "<td rowspan=2>", "<div class=x>", CLAUSE])))
def test_the_outline_covers_the_text_exactly(pieces):
    document = read("".join(pieces), "html")
    assert "\n\n".join(document.text[b.start : b.end] for b in document.outline) == document.text
