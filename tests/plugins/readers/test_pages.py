"""A page is read as a browser shows it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sumfw
from sumfw.toolkit.outline import cells, under


def read(html, **options):
    reader = sumfw.create("reader", {"name": "html", **options})
    return reader.read(sumfw.Source("a.html", html.encode(), "html"))[0]


def rows(document):
    return [cells(document, block) for block in document.outline if block.kind == "row"]


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize(
    ("sheet", "attribute", "is_struck"),
    [
        ("", "style='color: red; TEXT-DECORATION: underline line-through red'", True),
        ("", "style='text-decoration-line:line-through'", True),
        ("", "class='text-sm line-through'", True),
        ("@import 'a'; /* { */ p > .c3, b {text-decoration: line-through}", "class=c3", True),
        ("", "style='text-decoration: underline'", False),
        ("", "class='hover:line-through old'", False),
        (".c3:hover, .c3::after {text-decoration: line-through}", "class=c3", False),
        ("@media print {b {color: red} .c3 {text-decoration: line-through}}", "class=c3", False),
        (".a {text-decoration: line-through} .a.b {text-decoration: none}", "class='a b'", False),
    ],
)
def test_what_is_struck_out_is_not_read(sheet, attribute, is_struck, whole):
    html = f"<style>{sheet}</style><p>It costs <span {attribute}><i>$9</i></span> $12 now.</p>"
    assert read(html, whole=whole).text == f"It costs {'' if is_struck else '$9 '}$12 now."


def test_a_struck_cell_keeps_its_column():
    table = "<table><tr><th>Plan<th>Was<th>Now<tr><td>Pro<td class=line-through>$9<td>$12"
    assert rows(read(table)) == [[("Plan", "Pro"), ("Now", "$12")]]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.lists(st.booleans(), min_size=3, max_size=3), min_size=1, max_size=5))
def test_a_table_reads_the_same_with_its_equal_cells_merged(repeats):
    grid = [[f"{column}0" for column in "abcd"]]
    for n, row in enumerate(repeats, 1):
        above = zip("abc", grid[-1], row, strict=False)
        grid.append([*(cell if same else f"{name}{n}" for name, cell, same in above), f"d{n}"])
    every = [cell for row in grid for cell in row]
    html = "<table><tr><th>A<th>B<th>C<th>D" + "".join(
        "<tr>" + "".join(f"<td rowspan={every.count(c)}>{c}" for c in row if c[1] == str(n))
        for n, row in enumerate(grid)
    )
    assert rows(read(html)) == [[*zip("ABCD", row, strict=True)] for row in grid]


def test_merged_headers_name_their_columns_and_their_rows():
    document = read(
        """<table><thead><tr><th rowspan=9>Boat<th colspan=2>Fee<tr><th>May<th>June</thead>
        <tr><th colspan=3>Eastside<tr><td>Yacht<td>$1<td>$2
        <tr><td colspan=3>Westside<tr><td>Yacht<td>$3<td>$4</table><p>Pay ahead."""
    )
    assert rows(document)[1] == [("Boat", "Yacht"), ("Fee May", "$3"), ("Fee June", "$4")]
    places = [under(document, document.text.index(words)) for words in ("$1", "$3", "Pay")]
    assert [place.partition(" >")[0] for place in places] == ["Eastside", "Westside", ""]


@pytest.mark.parametrize(
    "selector", ["body > table > tbody > tr:nth-child(2)", "table > tr:last-child", "tbody .b"]
)
def test_a_selector_matches_with_or_without_the_tbody_that_a_browser_adds(selector):
    html = "<table><thead><tr><th>Fare</thead><tr><td>Adult</tr><tr class=b><td>Child</tr></table>"
    assert read(html, select=[selector]).text == "Child"
    assert read(html, ignore=[selector]).text == "Fare\n\nAdult"


@pytest.mark.parametrize(
    "code",
    [
        "\nif a:\n    <b>run</b>(1)\n\nstop()\n",
        "<code>if a:<br>    run(1)<br><br>stop()</code>",
        "<div>if a:</div><div>    run(1)</div><div><br></div><div>stop()</div>",
    ],
)
def test_code_is_one_block_with_its_lines_and_indentation(code):
    html = f"<p>Do this.</p><pre>{code}</pre><p>It stops.</p>"
    document = read(html, code=True)
    assert document.text == "Do this.\n\n```\nif a:\n    run(1)\n\nstop()\n```\n\nIt stops."
    assert [block.kind for block in document.outline] == ["paragraph", "code", "paragraph"]
    assert read(html).text == read(html, whole=True).page.article == "Do this.\n\nIt stops."


def test_code_that_holds_a_fence_gets_a_longer_one():
    assert read("<pre>```\na\n```</pre>", code=True).text == "````\n```\na\n```\n````"


@pytest.mark.parametrize(
    "card",
    [
        "<div><span>{state}</span><h3>{name}</h3></div>",
        "<div><div>{state}</div><div>{name}</div></div>",
        "<li><div>{state}</div><div>{name}</div></li>",
        "<div><div>{name}</div><div><b>{state}</b></div></div>",
    ],
)
def test_an_edit_in_a_card_comes_with_that_cards_name(card):
    def show(*states):
        pairs = zip(["Bakerloo", "Central", "Circle"], states, strict=True)
        cards = "".join(card.format(name=name, state=state) for name, state in pairs)
        return read(f"<h1>Lines</h1><p>Today</p><div>{cards}</div>", whole=True)

    text = sumfw.diff(show("Open", "Slow", "Shut"), show("Open", "Suspended", "Shut")).text
    assert {"Central", "Suspended"} <= set(text.split())
    assert "Bakerloo" not in text


@pytest.mark.parametrize("sign", "#¶")
def test_a_headings_link_to_itself_is_no_part_of_it(sign):
    assert read(f"<h2>Fees<a href='#fees'>{sign}</a></h2><p>Pay now.").text == "Fees\n\nPay now."


NEWS = "The north quay shuts on Monday, and the ferry will leave from the old pier until June."


@pytest.mark.parametrize(
    "picture",
    [
        "<img src=a.jpg><span class=img-caption>The quay in May</span>",
        "<a href=a.jpg><img src=a.jpg></a> <small class=credit>Photo: Ann Lee</small>",
        "<span class=wf_caption><img src=a.jpg>The quay in May</span>",
        "<span><img src=a.jpg><i class=caption>The quay</i><i class=copyright>Ann Lee</i></span>",
    ],
)
def test_a_caption_is_not_glued_to_the_sentence_beside_it(picture):
    html = f"<h1>Quay</h1><p>{NEWS}</p><p>{picture}It reopens in July.</p>"
    assert read(html).text == f"Quay\n\n{NEWS}\n\nIt reopens in July."
    assert "It reopens in July." in read(html, whole=True).text.split("\n\n")


@pytest.mark.parametrize(
    "html",
    [
        "<img src=a.png><span class=credit>Credit</span> unions lend more.",
        "Credit <img src=a.png><span class=credit>unions</span> lend more.",
    ],
)
def test_words_of_a_sentence_are_no_caption(html):
    assert read(f"<p>{html}</p>").text == "Credit unions lend more."


def test_an_address_with_a_few_bytes_in_it_is_text():
    text = "Open data:text/html;base64,PGI+ to see."
    assert read(f"<p>{text}</p>").text == text


def test_a_reference_to_no_character_in_a_control_is_left_out():
    assert read("<input type=submit value='S&#1;a&#xffff;ve'>", whole=True).text == "Save"


def test_the_headline_is_found_however_its_accents_are_encoded():
    html = "<title>Cafe\u0301 shuts | Port</title><h1>Cafe\u0301 shuts</h1><p>It is sold."
    assert read(html).title == "Café shuts"


@pytest.mark.parametrize(
    "table",
    [
        "<thead><th>Kind<th>Fee</thead><tr><td>Car<td>5<tr><td>Van<td>6",
        "<tr><th>Kind<th>Fee<tr><form><td>Car</td><td>5</td></form></tr><tr><td>Van<td>6",
    ],
)
def test_cells_that_lack_a_row_of_their_own_make_one(table):
    outline = read(f"<table>{table}</table>").outline
    assert [(block.kind, *block.under) for block in outline[1:]] == [("row", "Kind | Fee")] * 2


def test_a_merged_cell_is_repeated_beside_a_picture():
    table = "<table><tr><td rowspan=2>Basic<td>Mail<tr><td><img alt=Yes></table>"
    assert read(table).text.split() == ["Basic", "Mail", "Basic", "Yes"]


def test_a_selector_leaves_the_rows_of_a_table_in_their_order():
    table = "<table><tr><td>Kind</tr><tbody><tr><td>Car</tr></tbody><tr><td>Total</tr></table>"
    assert read(table, select=["td"]).text.split() == ["Kind", "Car", "Total"]


def test_a_label_that_punctuation_follows_is_no_caption():
    assert read("<img src=a.png><b class=credit-card>Visa</b>: 2% fee.").text == "Visa: 2% fee."


def test_a_comment_that_is_an_article_element_is_left_out():
    comment = (
        "<article class=comment><div><p>I think that this is an outrage, truly.</div></article>"
    )
    html = f"<main><article><h1>Quay</h1><div><p>{NEWS}</div></article>{comment * 4}</main>"
    assert read(html).text == f"Quay\n\n{NEWS}"


def test_text_in_a_page_builders_box_is_part_of_the_article():
    box = "<div class=elementor-widget><p>It reopens in July.</div>"
    assert read(f"<main><h1>Quay</h1><p>{NEWS}</p>{box}</main>").text.endswith("in July.")


def test_a_meta_charset_overrides_an_xml_declaration():
    html = '<?xml version="1.0" encoding="iso-8859-1"?><meta charset=windows-1251><p>Паром закрыт.'
    source = sumfw.Source("a.html", html.encode("cp1251"), "html")
    assert sumfw.create("reader", "html").read(source)[0].text == "Паром закрыт."


def test_a_link_in_a_cell_stays_in_its_row():
    table = "<table><tr><td><a href=/k>Kestwick</a><td>12 boats</table>"
    page = read(f"<h1>Quay</h1><p>{NEWS}</p><aside>{table}</aside>", whole=True)
    assert page.text.endswith("Kestwick\n\n12 boats")


def test_a_long_question_about_cookies_beside_the_article_is_left_out():
    asking = "<p>We may ask to set cookies on your device, which tell us when you visit.</p>" * 3
    story = f"<div><h1>Quay</h1><div><p>{NEWS}</p></div></div>"
    html = f"{story}<div class=cookie-consent><div class=modal>{asking}</div></div>"
    assert read(html).text == f"Quay\n\n{NEWS}"
