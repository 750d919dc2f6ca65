"""CSV, TSV, JSON and JSON Lines."""

import csv
import datetime
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from support import shared

ROWS = [
    {"date": "2025-03-04", "title": "Dam fears", "text": 'It leaks; "badly", they said.\nIt held.'},
    {"date": "2025-03-14", "title": "Inquiry", "text": "An inquiry, the first, began."},
]


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(name, text, **options):
        (tmp_path / name).write_bytes(text.encode())
        return sumfw.read(name, **options)

    return read


def table(rows=ROWS, header=None, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows([header or rows[0], *(row.values() for row in rows)])
    return out.getvalue()


def as_rows(documents):
    return [{"date": str(d.date), "title": d.title, "text": d.text} for d in documents]


def dated(*spellings):
    return table([row | {"date": date} for row, date in zip(ROWS, spellings, strict=True)])


LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
SAVED = {
    "plain.csv": table(),
    "semicolons.csv": table(delimiter=";"),
    "tabs.tsv": table(delimiter="\t"),
    "hint.csv": "sep=|\n" + table(delimiter="|", quoting=csv.QUOTE_ALL),
    "titled.csv": "The full text of the story,,\n\n" + table() + ",,\n\n",
    "names.CSV": table(header=[" Published At", "HEADLINE", "body_text"]),
    "joined.csv": table(ROWS[:1]) + table(ROWS[1:]),
    "day-first.csv": dated("04/03/2025", "14/03/2025"),
    "month-first.csv": dated("3/4/25 10:00", "3/14/25 9:00"),
    "words.csv": dated("4. März 2025", "March 14th, 2025"),
    "serial.csv": dated("45720", "45730.5"),
    "lines.jsonl": f"\n{LINES}\n",
    "lines-without-a-suffix": LINES,
    "list.json": json.dumps(ROWS, indent=2),
    "answer.json": json.dumps({"status": "ok", "response": {"articles": ROWS}}),
    "wrapped.json": json.dumps([row | {"title": {"rendered": row["title"]}} for row in ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_however_it_was_saved_it_gives_the_same_documents(read, name, caplog):
    documents = read(name, SAVED[name])
    assert as_rows(documents) == ROWS
    assert [document.id for document in documents] == [f"{name}#1", f"{name}#2"]
    assert not caplog.messages


@given(st.lists(st.text('ab ,;\t"\n', max_size=12), min_size=1), st.sampled_from(",;\t|"))
def test_any_text_survives_a_table(texts, separator):
    rows = [{"id": str(i), "text": f"x{text}"} for i, text in enumerate(texts)]
    source = sumfw.Source("a.csv", table(rows, delimiter=separator).encode(), "csv")
    documents = sumfw.create("reader", "csv").read(source)
    assert [{"id": document.id, "text": document.text} for document in documents] == rows


def test_columns_can_be_named(read):
    text = table(header=["Wann", "Text", "Inhalt"])
    options = {"text_column": "inhalt", "title_column": "Text", "date_column": "Wann"}
    assert as_rows(read("a.csv", text, **options)) == ROWS
    assert read("a.csv", dated("soon", "later"), date_column="none")[0].date is None


def test_a_record_keeps_its_id_and_web_link_and_takes_the_files_date(read):
    text = "id,link,text\n7,https://news.example/a,<p>It <b>held</b>.</p>\n8,file:///a,It leaks."
    day = datetime.date(2025, 3, 4)
    assert read("2025-03-04.csv", text) == [
        sumfw.Document("It held.", "7", None, day, "https://news.example/a"),
        sumfw.Document("It leaks.", "8", None, day),
    ]


def test_tabs_need_no_quoting(read):
    documents = read("a.tsv", 'id\ttext\n1\t"Go," he said.\n2\t"Stop.\n')
    assert [document.text for document in documents] == ['"Go," he said.', '"Stop.']


def test_rows_without_text_are_named_in_a_warning(read, caplog):
    assert len(read("a.csv", "title,text\nA,It held.\nB,\nC,NaN\n")) == 1
    assert caplog.messages == ["a.csv: passed over line 3 and 1 more: no text"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", dated("04/03/2025", "05/03/2025"), "line 2: .* day first .*reader.date_order"),
        ("a.csv", dated("2025-03-04", "soon"), "line 4: 'soon' is not a date.*date_column=none"),
        ("a.csv", "when,what\n1,It held.", "found: 'when', 'what'.*reader.text_column"),
        ("a.csv", "id,text\n1,It held, they said.", "line 2: 3 cells under a header of 2"),
        ("a.csv", 'id,text\n1,"It held.\n2,It leaks.', "line 2: a quoted cell does not end"),
        ("a.csv", "id,text\n", "no text"),
        ("a.jsonl", LINES + '{"text": "It', "line 3: not valid JSON"),
        ("a.jsonl", LINES + '{"text": {"a": 1}}', "line 3: 'text' must be text"),
        ("a.jsonl", '{"documents": [{"text": "A."}]}\n' * 2, "line 1: a task.*sumfw batch"),
        ("a.json", "[1]", "item 1: a document is an object or a string"),
        ("a.json", "[" * 100_000, "not valid JSON"),
    ],
    ids=range(11),
)
def test_a_fault_names_its_place_and_cause(read, name, text, cause):
    with pytest.raises(sumfw.UserError, match=f"{name}: .*{cause}"):
        read(name, text)


def test_a_real_export_equals_what_the_csv_module_reads():
    path = shared("corpora/wikinews-2020.csv")
    with path.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["text"].strip()]
    assert [(d.url, str(d.date), d.text.split()) for d in sumfw.read(path)] == [
        (row["url"], row["date"], row["text"].split()) for row in rows
    ]


def test_metadata_is_carried_from_records_and_tasks(read):
    record = {"text": "It held.", "metadata": {"page": 3, "tags": ["dam", None]}}
    assert read("a.json", json.dumps([record]))[0].metadata == record["metadata"]
    assert read("a.jsonl", '{"text": "A.", "metadata": {"a": NaN}}')[0].metadata == {"a": None}
    read("task.jsonl", json.dumps({"documents": [record]}))
    assert next(sumfw.read_tasks("task.jsonl")).documents[0].metadata == record["metadata"]


def test_a_records_code_can_be_kept(read):
    text = "Run this.\n\n```py\nif a:\n    b()\n```"
    assert read("a.json", json.dumps({"text": text}), code=True)[0].text == text


def test_a_text_that_is_false_or_nan_gives_way_to_the_next(tmp_path):
    rows = '[{"text": false, "summary": "A."}, {"text": NaN, "summary": "B."}]'
    (path := tmp_path / "a.json").write_text(rows)
    assert [each.text for each in sumfw.read(path)] == ["A.", "B."]
