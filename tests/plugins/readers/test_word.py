import datetime
import io
import zipfile

import docx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, nsmap

import sumfw
from sumfw.toolkit.outline import cells


def saved(document):
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def with_part(name, content):
    with zipfile.ZipFile(io.BytesIO(saved(docx.Document()))) as archive:
        return zipped({each: archive.read(each) for each in archive.namelist()} | {name: content})


def read(content):
    return sumfw.create("reader", "docx").read(sumfw.Source("a.docx", content, "docx"))[0]


def test_the_body_and_tables_are_read_in_order_without_headers():
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "For the council only."
    document.add_heading("Is the dam safe?")
    document.add_paragraph("The port re").add_run("opened\ttoday.").bold = True
    cells = document.add_table(1, 2).rows[0].cells
    cells[0].merge(cells[1]).text = "The quay is dry."
    document.add_paragraph("One\nline.\n\nAnother.", style="List Bullet")
    assert read(saved(document)) == sumfw.Document(
        "Is the dam safe\n\nThe port reopened today.\n\nThe quay is dry.\n\nOne line.\n\nAnother.",
        "a.docx",
        "Is the dam safe?",
    )


def test_a_list_item_without_a_stop_keeps_a_bullet():
    document = docx.Document()
    document.add_paragraph("No ferry today", style="List Number")
    assert read(saved(document)).text == "• No ferry today"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


BOX = f"<w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent>"


@pytest.mark.parametrize(
    ("middle", "text"),
    [
        (f"<w:del>{run('12')}</w:del><w:ins>{run('40')}</w:ins>", "It is 40."),
        (f"<w:sdt><w:sdtContent>{run('40')}</w:sdtContent></w:sdt>", "It is 40."),
        (
            f"<w:r><w:instrText>REF x</w:instrText></w:r><w:hyperlink>{run('40')}</w:hyperlink>",
            "It is 40.",
        ),
        (run("12", "<w:vanish/>") + run("40", "<w:strike w:val='0'/>"), "It is 40."),
        (
            f"{run('40')}<w:r><Choice>{BOX}</Choice><Fallback>{BOX}</Fallback></w:r>",
            "It is 40.\n\nBoxed.",
        ),
    ],
)
def test_the_text_is_what_word_shows_with_changes_accepted(middle, text):
    document = docx.Document()
    xml = f"<w:p {nsdecls('w')}>{run('It is ')}{middle}{run('.')}</w:p>"
    document.element.body.insert(0, parse_xml(xml))
    assert read(saved(document)).text == text


def test_properties_give_the_title_and_date_that_the_text_does_not():
    document = docx.Document()
    paragraph = document.add_paragraph("The dam held.")
    document.core_properties.title = "Dam report"
    document.core_properties.created = datetime.datetime(2025, 3, 10)
    found = read(saved(document))
    assert (found.title, found.date) == ("Dam report", datetime.date(2025, 3, 10))
    paragraph.insert_paragraph_before("4 March 2025")
    assert read(saved(document)).date == datetime.date(2025, 3, 4)


def understated():
    content = bytearray(zipped({"word/document.xml": bytes(3_000_000)}))
    size = content.rindex(b"PK\x01\x02") + 24
    content[size : size + 4] = (10).to_bytes(4, "little")
    return bytes(content)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"The dam held.", "damaged, or not a DOCX"),
        (lambda: saved(docx.Document())[:9000], "damaged, or not a DOCX"),
        (lambda: zipped({"a.txt": "The dam held."}), "damaged, or not a DOCX"),
        (lambda: with_part("word/document.xml", "<w:document"), "damaged, or not a DOCX"),
        (lambda: with_part("word/document.xml", "<other/>"), "damaged, or not a DOCX"),
        (lambda: with_part("word/styles.xml", "<w:styles"), "damaged, or not a DOCX"),
        (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted or old"),
        (lambda: with_part("word/document.xml", bytes(3_000_000)), "unpacks to more than"),
        (understated, "bad checksum"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(make, cause, monkeypatch):
    monkeypatch.setattr("sumfw_plugins.readers.word.package.SOURCE_BYTES", 2_000_000)
    with pytest.raises(sumfw.UserError, match=cause):
        read(make())


@pytest.mark.parametrize(
    ("name", "usual", "other"),
    [
        (
            "a.docx",
            b"schemas.openxmlformats.org/wordprocessingml/2006",
            b"purl.oclc.org/ooxml/wordprocessingml",
        ),
        (
            "a.docm",
            b"openxmlformats-officedocument.wordprocessingml.document.main",
            b"ms-word.document.macroEnabled.main",
        ),
    ],
)
def test_strict_and_macro_enabled_files_read_as_the_usual_one(tmp_path, name, usual, other):
    document = docx.Document()
    document.add_heading("Is the dam safe?")
    document.add_paragraph("It held", style="List Bullet")
    with zipfile.ZipFile(io.BytesIO(saved(document))) as archive:
        parts = {each: archive.read(each).replace(usual, other) for each in archive.namelist()}
    (tmp_path / name).write_bytes(zipped(parts))
    [found] = sumfw.read(tmp_path / name)
    assert (found.title, found.text) == ("Is the dam safe?", "Is the dam safe\n\n• It held")


def body(xml, document=None):
    document = document or docx.Document()
    document.element.body[:] = parse_xml(f"<w:body {nsdecls('w', 'r')}>{xml}</w:body>")
    return document


ENTRIES = "<w:listEntry w:val='open'/><w:listEntry w:val='shut'/>"


@pytest.mark.parametrize(
    ("field", "shown"),
    [
        ("<w:checkBox><w:default w:val='1'/></w:checkBox>", "☒"),
        ("<w:checkBox><w:default w:val='1'/><w:checked w:val='false'/></w:checkBox>", "☐"),
        ("<w:checkBox><w:default w:val='0'/><w:checked/></w:checkBox>", "☒"),
        (f"<w:ddList>{ENTRIES}</w:ddList>", "open"),
        (f"<w:ddList><w:default w:val='1'/>{ENTRIES}</w:ddList>", "shut"),
        (f"<w:ddList><w:result w:val='0'/><w:default w:val='1'/>{ENTRIES}</w:ddList>", "open"),
    ],
    ids=range(6),
)
def test_a_form_shows_its_answers(field, shown):
    answer = f"<w:r><w:fldChar><w:ffData>{field}</w:ffData></w:fldChar></w:r>"
    assert read(saved(body(f"<w:p>{run('Lock: ')}{answer}</w:p>"))).text == f"Lock: {shown}"


def test_text_that_a_style_strikes_out_is_not_read():
    document = docx.Document()
    document.styles.add_style("Gone", 1).font.strike = True
    document.styles.add_style("Long gone", 1).base_style = document.styles["Gone"]
    document.styles.add_style("Cut", 2).font.double_strike = True
    document.add_paragraph("It leaks.", "Long gone").add_run("It held.").font.strike = False
    document.add_paragraph("It is dry.").add_run(" Or not.", "Cut")
    assert read(saved(document)).text == "It held.\n\nIt is dry."


def test_each_row_has_the_merged_cell_that_it_stands_under():
    document = docx.Document()
    table = document.add_table(3, 2)
    for row, texts in zip(table.rows, [("Quay", "Fee"), ("North", "4"), ("", "9")], strict=True):
        row.cells[0].text, row.cells[1].text = texts
    table.cell(1, 0).merge(table.cell(2, 0))
    found = read(saved(document))
    assert cells(found, found.outline[-1]) == [("Quay", "North"), ("Fee", "9")]


def with_related(document, name, kind, content):
    part = Part(PackURI(f"/word/{name}"), "application/octet-stream", content)
    return document.part.relate_to(part, f"{nsmap['r']}/{kind}")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", b"<p>It <s>never </s>held.</p>"),
        ("a.txt", b"It held."),
        ("a.mht", b"MIME-Version: 1.0\nContent-Type: text/html\n\n<p>It held.</p>"),
        ("a.docx", saved(body(f"<w:p>{run('It held.')}</w:p>"))),
        ("a.rtf", b"{\\rtf1 It held.}"),
    ],
    ids=range(5),
)
def test_an_inserted_file_is_read_in_its_place_or_named(name, content, caplog):
    document = docx.Document()
    id = with_related(document, name, "aFChunk", content)
    body(f"<w:p>{run('One.')}</w:p><w:altChunk r:id='{id}'/><w:p>{run('Two.')}</w:p>", document)
    found = read(saved(document)).text.split("\n\n")
    assert found == (["One.", "Two."] if name == "a.rtf" else ["One.", "It held.", "Two."])
    assert ("passed over word/a.rtf" in caplog.text) == (name == "a.rtf")


def test_a_bookmark_may_stand_before_a_paragraphs_style():
    style = "<w:bookmarkStart/><w:pPr><w:pStyle w:val='Heading1'/></w:pPr>"
    assert read(saved(body(f"<w:p>{style}{run('Fees')}</w:p>"))).outline[0].kind == "heading"


def test_footnotes_follow_the_body():
    document = body(f"<w:p>{run('It held.')}</w:p>")
    notes = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p>{run('Just.')}</w:p></w:footnote>"
    with_related(document, "footnotes.xml", "footnotes", f"{notes}</w:footnotes>".encode())
    assert read(saved(document)).text == "It held.\n\nJust."


@pytest.mark.parametrize("name", ["Heading", "Heading2", "Heading 2 (annex)", "Title Page"])
def test_a_style_that_is_named_after_a_heading_is_one(name):
    document = docx.Document()
    document.add_paragraph("Fees", document.styles.add_style(name, 1))
    document.add_paragraph("They rose.")
    assert read(saved(document)).outline[1].under == ("Fees",)


@pytest.mark.parametrize(
    ("switch", "kind"), [("<w:b/>", "heading"), ("<w:b w:val='0'/>", "paragraph")]
)
def test_a_short_line_is_a_heading_only_if_it_is_bold(switch, kind):
    assert read(saved(body(f"<w:p>{run('Fees', switch)}</w:p>"))).outline[0].kind == kind
