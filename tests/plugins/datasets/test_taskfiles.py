"""Task files as people have them: the shapes of data sets, in each format."""

import csv
import datetime
import gzip
import io
import json
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from helpers.evaluation import report
from sumfw import Document, Task
from sumfw_plugins.datasets.taskfiles.cells import parse_cell
from support import cli

DAM = "The dam \"held\", crews said.\n\nIt's the town's café that flooded."
ROAD = "[Updated] Crews closed the old road; it may open on Monday."
GIST = "The dam held .\nThe road is shut ."
ARTICLE = {"title": "Dam", "text": DAM, "url": "https://a.example/1", "origin": "WCEP"}
SHAPES = {
    "cnn": (
        {"article": DAM, "highlights": GIST, "id": "f00d", "words": 9, "language": "English"},
        Task([Document(DAM)], id="f00d", references=[GIST]),
    ),
    "multi-news": (
        {"document": f"{DAM} ||||| {ROAD} ||||| ".replace("\n", "NEWLINE_CHAR"), "summary": GIST},
        Task([Document(DAM), Document(ROAD)], id="1", references=[GIST]),
    ),
    "wcep": (
        {
            "id": 7,
            "date": "2025-03-05",
            "reference_urls": ["https://a.example/1"],
            "summary": GIST,
            "articles": [
                ARTICLE | {"time": "2025-03-04T21:00:00+00:00"},
                ARTICLE | {"text": ROAD, "time": None},
            ],
        },
        Task(
            [
                Document(DAM, "", "Dam", "2025-03-04 21:00 UTC", ARTICLE["url"]),
                Document(ROAD, "", "Dam", None, ARTICLE["url"]),
            ],
            id="7",
            references=[GIST],
        ),
    ),
    "wcep-10": (
        {"document": f"{DAM} </s> {ROAD}", "summary": GIST},
        Task([Document(DAM), Document(ROAD)], id="1", references=[GIST]),
    ),
    "sentences": (
        {"article": ["the dam held", "crews left"], "highlights": GIST.split("\n")},
        Task([Document("the dam held\n\ncrews left")], id="1", references=[GIST]),
    ),
    "lists-of-sentences": (
        {"documents": [["A.", "B."], ["C."]], "references": [GIST.split("\n")]},
        Task([Document("A.\n\nB."), Document("C.")], id="1", references=[GIST]),
    ),
    "nulls": (
        {"documents": [None, DAM, None], "references": [None, GIST]},
        Task([Document(DAM)], id="1", references=[GIST]),
    ),
    "record": (
        {"document": {"title": "Dam", "text": DAM}, "summary": GIST},
        Task([Document(DAM, title="Dam")], id="1", references=[GIST]),
    ),
    "no-articles": (
        {"articles": [], "summary": GIST},
        Task([Document("")], id="1", references=[GIST]),
    ),
    "strings": (
        {"documents": [DAM, ROAD], "history": ROAD, "references": GIST, "words": 9, "query": None},
        Task([Document(DAM), Document(ROAD)], [Document(ROAD)], "1", words=9, references=[GIST]),
    ),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def table(*rows, spell=repr, **dialect):
    """As pandas writes it, with an index."""
    writer = csv.writer(out := io.StringIO(), **dialect)
    writer.writerow(["", *rows[0]])
    for index, row in enumerate(rows):
        writer.writerow([index, *(spell(v) if isinstance(v, list) else v for v in row.values())])
    return out.getvalue()


def as_numpy(items):
    return str(np.fromiter(items, object))


def saved(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


FORMATS = {
    "a.jsonl": lines,
    "a.jsonl.gz": lambda row: gzip.compress(lines(row).encode()),
    "array.json": lambda row: json.dumps([row]),
    "indented.json": lambda row: "\n" + json.dumps([row], indent=2),
    "pandas.csv": table,
    "datasets.csv": lambda row: table(row, spell=as_numpy),
    "json-cells.tsv": lambda row: table(row, spell=json.dumps, delimiter="\t"),
    "excel.CSV": lambda row: f"Test set;;\n\n{table(row, delimiter=';')};;\n".encode("utf-16"),
    "a.csv.gz": lambda row: gzip.compress(table(row).encode()),
    "no-suffix": table,
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_in_each_format(shape, name):
    row, task = SHAPES[shape]
    assert list(sumfw.read_tasks(saved(name, FORMATS[name](row)))) == [task]


@pytest.mark.extras
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_in_parquet(shape):
    import pyarrow.parquet

    row, task = SHAPES[shape]
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row] * 70), "a.parquet")
    first, *_, last = sumfw.read_tasks("a.parquet")
    assert (first, last.origin) == (task, "a.parquet, row 70")
    assert next(sumfw.read_tasks(saved("a.parquet.gzip", Path("a.parquet").read_bytes()))) == task
    cut = saved("cut.parquet", Path("a.parquet").read_bytes()[:-20])
    assert cli("batch", cut).exit_code == cli("batch", "absent.parquet").exit_code == 2


def test_parquet_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(sumfw.UserError, match=r"sumfw\[parquet\]"):
        next(sumfw.read_tasks("a.parquet"))


TEXTS = st.text("a '\"\\\n{}[],é\0", max_size=8)


@given(
    st.lists(TEXTS | st.none() | st.lists(TEXTS))
    | st.lists(st.dictionaries(TEXTS, TEXTS | st.none(), min_size=1)),
    st.sampled_from([repr, json.dumps, as_numpy]),
)
def test_any_list_survives_a_cell(items, spell):
    assert parse_cell(spell(items)) == items


def test_objects_in_a_cell_are_read_and_never_run():
    cell = "[{'a': Timestamp('2025-03-04'), 'b': datetime.date(2025, 3, 4), 'c': nan, 'd': exit()}]"
    assert parse_cell(cell) == [{"a": "2025-03-04", "b": "2025-3-4", "c": None, "d": None}]
    assert Document("", date="2025-3-4").date == datetime.date(2025, 3, 4)


OTHER = {"Key": "k", "Body": DAM, "Before": ROAD, "Ask": "dam", "A": "Held.", "B": "It held."}
NAMED = {"id": "key", "documents": "body", "history": "Before", "query": "Ask"}


@pytest.mark.parametrize("write", [lines, table])
def test_the_columns_of_any_data_set_can_be_named(write):
    path = saved("other", write(OTHER))
    (task,) = sumfw.read_tasks(path, NAMED | {"references": ["A", "B"]})
    assert task == Task(
        [Document(DAM)], [Document(ROAD)], "k", "dam", references=["Held.", "It held."]
    )
    flags = [f"--column={field}={name}" for field, name in [*NAMED.items(), ("references", "A")]]
    assert json.loads(cli("batch", path, *flags).stdout)["pipeline"]["query"] == "dam"
    assert report(path, *flags)["systems"][0]["tasks"][0]["id"] == "k"


def test_a_list_is_one_text_or_several_as_the_user_names_it():
    path = saved("a.jsonl", lines({"src": ["A.", "B."], "summary": ["C.", "D."]}))
    (task,) = sumfw.read_tasks(path, {"document": "src", "references": "summary"})
    assert task == Task([Document("A.\n\nB.")], id="1", references=["C.", "D."])
    (task,) = sumfw.read_tasks(path, {"documents": "summary", "reference": "src"})
    assert task == Task([Document("C."), Document("D.")], id="1", references=["A.\nB."])


def test_bytes_are_text():
    path = saved("a.csv", table({"article": DAM.encode(), "highlights": GIST.encode()}))
    assert list(sumfw.read_tasks(path)) == [Task([Document(DAM)], id="1", references=[GIST])]


def test_runs_are_scored_on_references_alone():
    path, run = saved("a.csv", table({"summary": GIST})), saved("run.txt", "The dam held.")
    (system,) = report(path, "--column=documents=none", "--summaries", run)["systems"]
    assert system["means"]["ROUGE-1"]["precision"] == 1


def test_references_beat_a_summary():
    path = saved("a.jsonl", lines({"article": DAM, "summary": "A system's.", "references": [GIST]}))
    assert next(sumfw.read_tasks(path)).references == (GIST,)


def test_a_column_can_be_left_out_or_let_in():
    path = saved("a.jsonl", lines(SHAPES["cnn"][0]))
    (task,) = sumfw.read_tasks(path, {"id": "none", "words": "words"})
    assert (task.id, task.words) == ("1", 9)


@pytest.mark.parametrize(
    ("name", "content", "flags", "message"),
    [
        ("a.csv", table(OTHER), "", "'Body', 'Before'"),
        ("a.jsonl", lines(OTHER), "", "--column documents=NAME"),
        ("a.jsonl", lines({"documnets": [DAM]}), "", "did you mean 'documents'"),
        ("a.csv", table(OTHER), "documents=Body query=As", "no column or key is named 'As'"),
        ("a.csv", table(OTHER), "documnets=Body", "did you mean 'documents'"),
        ("a.csv", table(OTHER), "Body", "FIELD=NAME"),
        ("a.csv", table(OTHER), "id=A id=B", "one column"),
        ("a.csv", table({"articles": "['The dam', 'The ro"}), "", "line 2: `documents`: "),
        ("a.csv", 'id,article\n1,"The dam\n', "", "a.csv: line 2: a quoted cell"),
        ("a.csv", "id,article\n", "", "no tasks"),
        ("a.json", json.dumps([{"article": DAM}])[:-1], "", "not a valid JSON array"),
        ("a.json", json.dumps([{"article": DAM}, 7]), "", "a.json, item 2: "),
        ("a.json", json.dumps({"article": {"0": DAM}}), "", "lines=True"),
        ("a.jsonl.gz", gzip.compress(lines(OTHER).encode())[:-9], "", "a.jsonl.gz: Compressed"),
        ("a.zip", b"PK\x03\x04\x14\0\0\0\x08\0\xe3\x91\xff", "", "unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_fault_is_named(name, content, flags, message):
    result = cli("batch", saved(name, content), *(f"--column={each}" for each in flags.split()))
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_row_with_no_text_costs_no_other():
    rows = [{"document": text, "summary": GIST} for text in (DAM, "", " ||||| ", ROAD)]
    written = cli("batch", saved("a.csv", table(*rows))).stdout.splitlines()
    assert ["error" in json.loads(line) for line in written] == [False, True, True, False]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_a_table_streams_and_its_cells_may_be_long(name):
    rows = [{"article": "The dam held. " * 10_000}] * 300
    saved(name, table(*rows, delimiter="," if name == "a.csv" else "\t"))
    tasks = sumfw.read_tasks(name)
    next(tasks)
    tracemalloc.start()
    count = sum(len(task.documents[0].text) == 140_000 for task in tasks)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 299
    assert peak < Path(name).stat().st_size / 4


@pytest.mark.parametrize(
    "prose",
    [
        '["Free Bird"] was played last.',
        "[ 'Tis the season ] Shops are full.",
        "['Bama]: wins the cup.",
        '{"error": 1} is all that the log said.',
        "b'day parties are back.",
    ],
)
def test_prose_that_opens_like_a_list_or_bytes_is_prose(tmp_path, prose):
    (tmp_path / "t.jsonl").write_text(json.dumps({"article": prose, "highlights": prose}))
    (task,) = sumfw.read_tasks(tmp_path / "t.jsonl")
    assert (task.documents[0].text, *task.references) == (prose, prose)


@pytest.mark.parametrize(
    "marked",
    [
        "<t> rain fell . </t> <t> roads shut . </t>",
        "<S> rain fell . </S>\n<S> roads shut . </S>",
        "rain fell .<q>roads shut .",
        "rain fell . <n> roads shut .",
        "rain fell . [X_SEP] roads shut .",
    ],
)
def test_sentence_marks_end_lines_and_are_not_words(tmp_path, marked):
    clean = "rain fell .\nroads shut ."
    (tasks := tmp_path / "tasks.jsonl").write_text(json.dumps({"article": "A.", "summary": marked}))
    assert [task.references for task in sumfw.read_tasks(tasks)] == [(clean,)]
    (row,) = sumfw.evaluate(tasks, summaries={"1": marked}, baselines=False).to_dict()["systems"]
    assert row["means"]["ROUGE-2"] == {"recall": 1, "precision": 1, "f": 1}
    assert sumfw.rouge(clean, marked) == sumfw.rouge(marked, clean) == sumfw.rouge(clean, clean)
