"""Markdown as people and their site generators write it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw


def read(text, **options):
    reader = sumfw.create("reader", {"name": "md", **options})
    return reader.read(sumfw.Source("a.md", text.encode(), "md"))[0]


@pytest.mark.parametrize(
    "form",
    [
        '!!! danger "Ice"\n\n    {}\n\n        x = 1',
        '???+ note inline end "Ice"\n    {}',
        '=== "Ice"\n\n    !!! tip\n\n        {}',
        ":::warning[Ice]\n{}\n:::",
        "/// note | Ice\n{}\n///",
        "Ice\n\n```{{warning}}\n:class: red\n{}\n```",
    ],
    ids=range(6),
)
def test_an_admonition_is_prose(form):
    markdown = form.format("Do **not** `go`.") + "\n\nStay.\n\n    y = 2"
    assert read(markdown).text == "Ice\n\nDo not go.\n\nStay."


@pytest.mark.parametrize(
    "form",
    ["-\xa0{}\n", "1.\u3000{}\n", "\xa0*\u202f{}\n", "• {}\n", "-{}\n", "{}  \n", "{}<br>"],
)
def test_items_and_lines_stay_apart(form):
    items = ["Lock shut", "Quay open", "No ferry"]
    sentences = sumfw.Pipeline().analyse([read("".join(map(form.format, items)))])
    assert [each.text.removeprefix("• ") for each in sentences] == items


def test_a_break_inside_a_sentence_only_wraps_it():
    assert (
        read("We met  \nAnn at the  \nlock\n-5 m down.").text == "We met Ann at the lock -5 m down."
    )


@pytest.mark.parametrize(
    "markdown",
    [
        "It is ~shut~ open from ~5 to ~9.",
        'It is <span style="text-decoration:line-through">shut</span> <b>open</b> from ~5 to ~9.',
        "<del>\n\n- It is shut.\n\n</del>\n\nIt is open from ~5 to ~9.",
    ],
)
def test_struck_text_is_not_read(markdown):
    assert read(markdown).text == "It is open from ~5 to ~9."


@given(st.lists(st.sampled_from(["", "if a:", "    b. C.", "\t• d", "```", "-\xa0e"]), max_size=6))
def test_kept_code_is_one_unit_with_its_lines(lines):
    code = "\n".join(["x = 1", *lines, "y = 2"])
    document = read(f"Run this.\n\n~~~py\n{code}\n~~~\n\nIt works.", code=True)
    _, block, _ = sumfw.Pipeline().analyse([document])
    assert block.text.split("\n")[1:-1] == code.split("\n")


@pytest.mark.parametrize("line", ["!!! Do not go", "/// Do not go", "??? Why not"])
def test_a_line_that_only_opens_like_an_admonition_stays(line):
    assert read(line).text == line


def test_a_footnote_is_read_with_all_its_paragraphs():
    assert (
        read("It held.[^a]\n\n[^a]: Just.\n\n    Ask `Bo`.").text == "It held.\n\nJust.\n\nAsk Bo."
    )


def test_admonitions_may_nest_without_end():
    assert read("".join(f"{'    ' * n}!!! note\n" for n in range(500)) + "\nEnd.").text.endswith(
        "End."
    )


@pytest.mark.parametrize("tag", ["<iframe src=a />", "<title>", "<svg>", "Use <select> or <s>."])
def test_a_tag_that_is_left_open_hides_no_later_paragraph(tag):
    assert read(f"It held.\n\n{tag}\n\nIt leaks.").text.endswith("It leaks.")


def test_a_block_of_html_counts_for_the_markdown_inside_it():
    assert read("It held.\n\n<div style='display:none'>\n\nDraft.\n\n</div>").text == "It held."


def test_the_title_of_an_alert_stands_apart_from_its_text():
    assert read("> [!warning]- Thin ice\n> Do not go.").text == "Thin ice\n\nDo not go."


@pytest.mark.parametrize("code", ["{% trans %}", "[^a-z]+", "bind([port][, host])", "[a](b.md)"])
def test_code_in_a_sentence_stays_as_it_is_written(code):
    assert read(f"Use `{code}` with [`care`][gone].").text == f"Use {code} with care."
