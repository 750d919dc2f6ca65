import datetime
import textwrap
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw

BODY = [
    "The river burst its banks at Kestwick early on Monday after three days of record rain, and"
    " Mayor Ann Reed told about 2,000 people in the Old Town to leave their homes before dark.",
    "Engineers from Orle Water were keeping watch on the Harrow Dam on Tuesday as the reservoir"
    " behind it rose to its highest level since 1931. They found no cracks.",
    "The Ministry of the Interior promised aid, and the Red Cross opened 14 shelters in schools.",
]
CELLS = [(50, "Street"), (300, "Homes")]


def pdf(*pages, info="", trailer="", paper="", fields=""):
    """A PDF in Courier. A page is a list of (x, y, size, text), or the bytes of its stream."""
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R%b>>" % (b"/AcroForm<</Fields[]>>" * bool(fields)),
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 612 792]{paper}>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
        f"<<{info}>>".encode(),
    ]
    for page in pages:
        stream = page if isinstance(page, bytes) else zlib.compress(b"".join(map(drawn, page)))
        objects += [
            b"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R/Annots[%b]>>"
            % (len(objects) + 2, fields.encode()),
            b"<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream" % (len(stream), stream),
        ]
    content, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    end = f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R{trailer}>>"
    return content + table + f"{end}\nstartxref\n{len(content)}\n%%EOF".encode()


def drawn(line):
    if isinstance(line, str):  # Operators, as they are.
        return f"{line}\n".encode()
    x, y, size, text, turn = (*line, "1 0 0 1")[:5]
    return f"BT /F {size} Tf {turn} {x} {y} Tm <{text.encode('cp1252').hex()}> Tj ET\n".encode()


def column(*texts, top=700, size=10):
    return [(50, top - 1.2 * size * row, size, text) for row, text in enumerate(texts) if text]


def read(content, name="a.pdf"):
    return sumfw.create("reader", "pdf").read(sumfw.Source(name, content, "pdf"))[0]


@given(st.integers(28, 42), st.integers(3, 9), st.integers(1, 2), st.sampled_from([12, 15, 22]))
def test_sentences_survive_any_wrapping_into_columns_and_pages(width, rows, columns, leading):
    lines = [line for text in BODY for line in [*textwrap.wrap(text, width), ""]][:-1]
    pages = {}
    for index, text in enumerate(lines):
        page, place = divmod(index, rows * columns)
        position = 40 + 280 * (place // rows), 700 - leading * (place % rows)
        pages.setdefault(page, []).append((*position, 10, text))
    for number, page in pages.items():
        page += [(250, 750, 9, "Flood report"), (280, 40, 9, f"Page {number + 1} of {len(pages)}")]
    text = read(pdf(*pages.values())).text.removesuffix("\n\nFlood report" * (len(pages) == 1))
    assert text.replace(".\n\n", ". ") == " ".join(BODY)


def test_columns_drawn_row_by_row_are_parted_and_a_table_is_not():
    lines = textwrap.wrap(" ".join(BODY), 36)
    half = len(lines) // 2 + 1
    left, right = column(*lines[:half]), [(310, *rest) for _, *rest in column(*lines[half:])]
    rows = sorted(left + right, key=lambda line: -line[1])
    assert read(pdf(rows)).text.replace(".\n\n", ". ") == " ".join(BODY)
    cells = [(x, 700 - 14 * row, 10, f"{name}{row}") for row in range(4) for x, name in CELLS]
    assert read(pdf(cells)).text.split() == [cell[3] for cell in cells]


def test_a_page_on_its_side_is_read_and_a_stamp_at_an_angle_is_not():
    lines = column("River bursts", *textwrap.wrap(BODY[0], 60))
    turned = [(750 - y, x, size, text, "0 1 -1 0") for x, y, size, text in lines]
    stamp = (200, 300, 60, "DRAFT", ".7 .7 -.7 .7")
    for page in (turned, [*lines[:2], stamp, *lines[2:]]):
        assert read(pdf(page)).text == f"River bursts\n\n{BODY[0]}"


def test_a_heading_in_the_size_of_the_text_is_its_own_paragraph():
    document = read(pdf(column("River bursts", *textwrap.wrap(BODY[0], 60))))
    assert (document.title, document.text) == ("River bursts", f"River bursts\n\n{BODY[0]}")


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("govern-", "ment", "government"),
        ("Anglo-", "Saxon", "Anglo-Saxon"),
        ("COVID-", "19", "COVID-19"),
        ("door-to-", "door", "door-to-door"),
        ("short-", "and long", "short- and long"),
        ("state-", "owned", "state-owned"),
        ("co-", "op", "co-op"),
        ("with-", "out", "without"),
        ("flood-", "wall", "flood-wall"),
        ("10-", "12", "10-12"),
    ],
)
def test_hyphens_at_the_end_of_a_line(first, second, joined):
    start, rest = "The co-op with no flood came out without a wall, as", "said."
    lines = column(f"{start} {first}", f"{second} {rest}")
    assert read(pdf(lines)).text == f"{start} {joined} {rest}"


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        ("cost-", "effective", "cost-effective"),
        ("storm-", "damaged", "storm-damaged"),
        ("Kestwick-", "based", "Kestwick-based"),
        ("break-", "water", "breakwater"),
        ("Kest-", "wick", "Kestwick"),
    ],
)
def test_a_compound_keeps_its_hyphen_in_a_document_that_splits_words(first, second, joined):
    lines = column(
        "The government said that the govern-", f"ment would pay for the {first}", second
    )
    assert read(pdf(lines)).text.endswith(f"government would pay for the {joined}")


def test_a_short_line_that_ends_in_a_hyphen_goes_on():
    lines = column("The dam will be shut to all traffic for a further", "spell of 10-", "12 weeks.")
    assert read(pdf(lines)).text.endswith("a further spell of 10-12 weeks.")


def raised(before, mark, after):
    x = 50 + 6 * len(before)
    return [(50, 700, 10, before), (x, 704, 6, mark), (x + 3.6 * len(mark), 700, 10, after)]


@pytest.mark.parametrize(
    ("before", "mark", "after", "text"),
    [
        ("It sank 14", "2", " boats.", "It sank 14 boats."),
        ("It sank in 1990", "2,3", ".", "It sank in 1990."),
        ("It cost 5%", "17", " more.", "It cost 5% more."),
        ("It sank boats", "17", " and ships.", "It sank boats and ships."),
        ("The toll rose to 14.", "17", " It fell.", "The toll rose to 14. It fell."),
        ("It sank 14", "17", " boats.", "It sank 14¹⁷ boats."),
        ("It holds 10", "2", " tonnes.", "It holds 10² tonnes."),
        ("It is 10", "-3", " of it.", "It is 10⁻³ of it."),
        ("It covers 9 km", "2", ".", "It covers 9 km²."),
        ("It came 1", "st", " in May.", "It came 1st in May."),
    ],
)
def test_a_raised_number_never_joins_the_text(before, mark, after, text):
    note = [(50, 103, 5, "2"), (53, 100, 8, "40 owners were asked.")]
    page = raised(before, mark, after) + note
    assert read(pdf(page)).text == f"{text}\n\n40 owners were asked."


@given(
    st.sampled_from([1, 2, 5]), st.integers(0, 900), st.sampled_from([20, 250, 560]), st.booleans()
)
def test_line_numbers_are_left_out(step, offset, x, drawn_last):
    lines = column(*textwrap.wrap(" ".join(BODY), 30))
    numbers = [(x, line[1], 8, str(offset + row)) for row, line in enumerate(lines)]
    first, last = lines[:-1] + numbers[:-1:step], [lines[-1], numbers[-1]]
    page = first if drawn_last else sorted(first, key=lambda line: (-line[1], line[0]))
    assert read(pdf(page, last)).text.replace(".\n\n", ". ") == " ".join(BODY)


@pytest.mark.parametrize(
    "rows",
    [
        [(1, "Old Town"), (2, "Harrow Bridge"), (3, "Mill Lane")],
        [(year, "the river burst its banks") for year in (2019, 2020, 2021)],
        [(count, "homes were flooded in the night") for count in (4, 12, 40)],
    ],
)
def test_the_figures_of_a_table_are_no_line_numbers(rows):
    cells = [
        (x, 600 - 12 * row, 10, str(cell))
        for row, both in enumerate(rows)
        for x, cell in zip((20, 70), both, strict=True)
    ]
    assert read(pdf(cells)).text.split() == " ".join(cell[3] for cell in cells).split()


@pytest.mark.parametrize(
    ("above", "cell"),
    [
        (["The fees for a late return are these."], "weeks late. The fee is then ${}"),
        (["The fees for a late return are these."], "weeks late brings a fee of ${}"),
        ([], "weeks late brings a fee of ${}"),
        ([], "weeks late brings a fee of ${}."),
    ],
)
def test_a_table_that_counts_its_rows_keeps_them(above, cell):
    rows = [(str(count), cell.format(5 * count)) for count in range(1, 13)]
    cells = [
        (x, 660 - 12 * row, 10, text)
        for row, both in enumerate(rows)
        for x, text in zip((50, 90), both, strict=True)
    ]
    assert read(pdf(column(*above) + cells)).text.split("\n\n") == [*above, *map(" ".join, rows)]


@pytest.mark.parametrize("rows", [1, 2, 3])
@pytest.mark.parametrize("opening", ["The", "After the", "A swollen", "In May the", "I saw the"])
def test_a_drop_capital_opens_its_word(opening, rows):
    text = opening + BODY[0].removeprefix("The")
    size = 8 + 12 * rows
    lines = [
        (x + (0.6 * size + 2) * (row < rows), *rest)
        for row, (x, *rest) in enumerate(column(*textwrap.wrap(text[1:].strip(), 50)))
    ]
    for place in (0, rows):  # LibreOffice draws it after the lines beside it.
        page = [*lines[:place], (50, 712 - 12 * rows, size, text[0]), *lines[place:]]
        document = read(pdf(page))
        assert (document.text, document.title) == (text, None)


def test_capitals_after_small_type_are_no_drop_capitals():
    page = [(40, 700, 4, "a"), (50, 700, 10, "The gauge at dam:II read NIL all night.")]
    assert read(pdf(page)).text.endswith(page[1][3])


SECRET = (50, 600, 10, "The dam failed.")
GROUND = "40 590 200 30 re f"
PICTURE = "q 200 0 0 30 40 590 cm BI /W 1 /H 1 /CS /G /BPC 8 ID A EI Q"


@pytest.mark.parametrize("paper", ["", "/Rotate 90", "/CropBox[30 300 500 750]"])
@pytest.mark.parametrize(
    ("drawing", "shows"),
    [
        (["1 g", SECRET], False),
        (["0 0 0 0 k", SECRET], False),
        (["3 Tr", SECRET], False),
        (["3 Tr", (52, 700, *SECRET[2:])], False),
        (["0 0 9 9 re W n", SECRET], False),
        (["1 0 0 rg", GROUND, SECRET], False),
        ([SECRET, "1 g", GROUND], False),
        ([(700, *SECRET[1:])], False),
        ([GROUND, "1 g", SECRET], True),
        ([PICTURE, "1 g", SECRET], True),
        ([PICTURE, "3 Tr", SECRET], True),
        ([SECRET, PICTURE], True),
        (["1 g 1 Tr", SECRET], True),
        ([".8 g", SECRET], True),
        ([SECRET, "30 580 220 50 re 40 590 200 30 re f*"], True),
    ],
)
def test_only_what_the_page_shows_is_read(drawing, shows, paper):
    text = read(pdf([*column("The dam held."), *drawing], paper=paper)).text
    assert sorted(text.split()) == sorted(f"The dam held. {SECRET[3] * shows}".split())


def test_a_clip_or_the_crop_box_may_cut_a_line_short():
    line = (50, 600, 10, "The dam held. Draft only.")
    assert read(pdf(["0 0 130 792 re W n", line])).text == "The dam held."
    assert read(pdf([line], paper="/CropBox[0 0 130 792]")).text == "The dam held."


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        (BODY[0], False),
        ("Die Brücke über den Fluß wurde früh geöffnet, où l'été a déjà séché la vallée.", False),
        ("Река вышла из берегов рано утром после трёх дней дождя".encode("cp1251"), True),
        ("".join(chr(ord(c) - 29) if c.islower() else c for c in BODY[0]), True),
    ],
)
def test_garbled_text_gets_a_warning(text, garbled, caplog):
    text = text.decode("cp1252") if isinstance(text, bytes) else text
    read(pdf(column(*textwrap.wrap(text, 60))))
    assert ("looks garbled on 1 of 1 pages" in caplog.text) == garbled


def test_a_figure_that_changes_from_page_to_page_is_no_running_head():
    tops = [f"Deaths so far: {deaths}" for deaths in (4, 12, 40)]
    pages = [column(top, "", "", f"Day {'abc'[i]} was wet.") for i, top in enumerate(tops)]
    assert all(top in read(pdf(*pages)).text for top in tops)


def test_a_running_head_may_name_the_chapter_beside_the_page_number():
    heads = [[(50, 750, 10, name), (500, 750, 10, f"1{i}")] for i, name in enumerate("ABC")]
    pages = [
        head + column(*textwrap.wrap(text, 60)) for head, text in zip(heads, BODY, strict=True)
    ]
    assert read(pdf(*pages)).text.replace(".\n\n", ". ") == " ".join(BODY)


def test_a_figure_in_the_last_row_of_a_table_is_no_page_number():
    row = [(50, 100, 10, "Deaths"), (300, 100, 10, "18")]
    assert read(pdf(column("The dam held.") + row)).text == "The dam held.\n\nDeaths 18"


def test_a_footnote_does_not_cut_the_sentence_above_it():
    first, *rest = textwrap.wrap(BODY[0], 70)
    marked = [(50, 700, 10, "It rained all week."), (164, 703, 6, "1")]
    note = column("So the council says.", top=100, size=8)
    text = read(pdf(marked + column(first, top=670) + note, column(*rest))).text
    assert text == f"It rained all week.\n\nSo the council says.\n\n{BODY[0]}"


def test_bullets_are_paragraphs_and_contents_are_left_out():
    lines = column("Rain . . . . . . . . 2", "• the quay is shut", "• the bridge is open")
    assert read(pdf(lines)).text == "• the quay is shut\n\n• the bridge is open"


def test_title_and_date():
    info = "/Title(Microsoft Word - a.doc)/CreationDate(D:20250310120000Z)"
    body = column(*textwrap.wrap(BODY[0], 60), top=600)
    headed = read(pdf(column("Is the", "dam safe?", size=20) + body, info=info))
    assert (headed.title, headed.date) == ("Is the dam safe?", datetime.date(2025, 3, 10))
    assert headed.text == f"Is the dam safe\n\n{BODY[0]}"
    assert read(pdf(body, info=info)).title is None
    assert read(pdf(body, info="/Title(Flood)")).title == "Flood"
    assert read(pdf(column("4 March 2025") + body, info=info)).date == datetime.date(2025, 3, 4)


def test_a_pdf_is_known_whatever_its_name(tmp_path):
    (tmp_path / "download").write_bytes(pdf(column("The dam held.")))
    assert sumfw.read(tmp_path / "download")[0].text == "The dam held."


def test_pages_without_text_get_a_warning(caplog):
    assert read(pdf(column("The dam held."), [])).text == "The dam held."
    assert "1 of 2 pages have no text" in caplog.text


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'ab' * 32}>/U<{'cd' * 32}>>>/ID[<01><01>]"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>Not found</html>", "damaged, or not a PDF"),
        (pdf(column("The dam held."))[:200], "damaged, or not a PDF"),
        (pdf(column("The dam held."), trailer=LOCK), "encrypted"),
        (pdf([]), "no text.*OCR"),
        (pdf([], [], []), "over the limit of 2 pages"),
        (pdf(zlib.compress(b" " * 2_000_000)), "unpacks to more than"),
        (pdf(zlib.compress(zlib.compress(b" " * 2_000_000))), "unpacks to more than"),
    ],
    ids=range(7),
)
def test_a_pdf_that_cannot_be_read_says_why(content, cause, monkeypatch):
    monkeypatch.setattr("sumfw_plugins.readers.pdf.reader.SOURCE_BYTES", 1_000_000)
    monkeypatch.setattr("sumfw_plugins.readers.pdf.reader.PAGES", 2)
    with pytest.raises(sumfw.UserError, match=cause):
        read(content)


def test_line_numbers_of_one_digit_that_are_drawn_together_are_left_out():
    lines = column(*textwrap.wrap(" ".join(BODY * 3), 30))
    numbers = [(520, line[1], 10, str(row)) for row, line in enumerate(lines, 1)]
    assert read(pdf(lines + numbers)).text.replace(".\n\n", ". ") == " ".join(BODY * 3)


def test_the_answers_in_a_form_stand_beside_their_labels():
    fields = [
        "/T(a)/FT/Tx/V(refused)/Rect[130 696 300 712]",
        "/T(b)/FT/Btn/V/Yes/AS/Yes/AP<</N<</Yes 3 0 R>>>>/Rect[30 646 44 660]",
        "/T(c)/FT/Tx/V(hidden)/F 2/Rect[130 596 300 612]",
    ]
    widgets = "".join(f"<</Type/Annot/Subtype/Widget{each}>>" for each in fields)
    page = [(50, 700, 10, "The permit is"), (50, 650, 10, "Close the quay.")]
    assert read(pdf(page, fields=widgets)).text == "The permit is refused\n\n☒ Close the quay."


def test_words_that_are_drawn_letter_by_letter_keep_their_superscripts():
    letters = [(50 + 6 * at, 700, 10, each) for at, each in enumerate("Silt rose 10")]
    rest = [(126.2 + 6 * at, 700, 10, each) for at, each in enumerate("-fold.")]
    assert read(pdf([*letters, (122, 704, 7, "5"), *rest])).text == "Silt rose 10⁵-fold."
