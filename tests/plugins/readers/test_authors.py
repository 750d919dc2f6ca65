import json

import pytest

import sumfw

RSS = """<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
<managingEditor>ed@port.example (Ed)</managingEditor><item><title>No.</title>{}</item>
</channel></rss>"""
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><author><name>The Port</name></author>
<entry><title>No.</title>{}</entry></feed>"""
JSON_FEED = '{"version": "https://jsonfeed.org/version/1.1", %s "items": [{%s "title": "No."}]}'
CUE = "00:0{0}.000 --> 00:0{0}.900\n<v {1}>No.\n\n"


@pytest.mark.parametrize(
    ("suffix", "content", "author"),
    [
        ("eml", "From: Ann Lee <ann@port.example>\n\nNo.", "Ann Lee"),
        ("eml", "From: =?utf-8?q?L=C3=A9e=2C_Ann?=\n <ann@port.example>\n\nNo.", "Lée, Ann"),
        ("eml", "From: ann at port.example (Ann Lee)\n\nNo.", "Ann Lee"),
        ("eml", "From: ann@port.example\n\nNo.", "ann@port.example"),
        ("eml", "Subject: Vote\n\nNo.", None),
        ("rss", RSS.format("<author>ann@port.example (Ann Lee)</author>"), "Ann Lee"),
        ("rss", RSS.format("<dc:creator>Ann</dc:creator><dc:creator>Bo</dc:creator>"), "Ann, Bo"),
        ("rss", RSS.format("<dc:creator><![CDATA[Ann O&#039;Lee]]></dc:creator>"), "Ann O'Lee"),
        ("rss", RSS.format(""), None),
        ("atom", ATOM.format("<author><name>Ann</name><email>a@b.example</email></author>"), "Ann"),
        ("atom", ATOM.format(""), "The Port"),
        ("json", JSON_FEED % ("", '"authors": [{"name": "Ann"}],'), "Ann"),
        ("json", JSON_FEED % ('"author": {"name": "The Port"},', ""), "The Port"),
        ("json", '{"body": "No.", "user": {"login": "ann", "id": 7}}', "ann"),
        ("json", '{"text": "No.", "author": [[7], {"name": {}}]}', None),
        ("csv", "Text;AUTHOR \nNo.; Ann Lee", "Ann Lee"),
        ("csv", "text,from\nNo.,Ann <ann@port.example>", "Ann"),
        ("csv", "text,author\nNo.,N/A", None),
        ("vtt", "WEBVTT\n\n" + "".join(map(CUE.format, "123", ["Ann", "Bo", "Ann"])), "Ann, Bo"),
    ],
)
def test_a_document_has_its_author(tmp_path, suffix, content, author):
    (path := tmp_path / f"a.{suffix}").write_text(content, "utf-8")
    assert [document.author for document in sumfw.read(path)] == [author]


@pytest.mark.parametrize(("column", "author"), [("Autor", "Ann"), ("none", None)])
def test_the_column_can_be_named(tmp_path, column, author):
    (path := tmp_path / "a.csv").write_text("text,from,Autor\nNo.,Riga,Ann")
    assert sumfw.read(path, author_column=column)[0].author == author


def test_a_task_may_have_an_author_of_any_shape(tmp_path):
    extras = [{"author": "Ann"}, {"author": ["Ann", "Bo"]}, {"author": 7}, {"authors": "Bo"}]
    task = {"documents": [{"text": "No.", **each} for each in extras]}
    (path := tmp_path / "tasks.jsonl").write_text(json.dumps(task))
    (read,) = sumfw.read_tasks(path)
    assert [document.author for document in read.documents] == ["Ann", "Ann, Bo", None, None]
