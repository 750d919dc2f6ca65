import io

import pytest

import sumfw

READ = "Engineers found a deep crack in the old Harrow dam after the spring flood."
RETOLD = "After the spring flood, engineers found a deep crack in the old Harrow dam."
NEWS = "The county will rebuild the coast road before the winter storms arrive."


def followed(*documents, title=None, **settings):
    story = sumfw.Story(**settings)
    story.update(sumfw.Document(READ, "first", title))
    return story, story.update(documents)


@pytest.mark.parametrize("title", [None, "Dam status"])
def test_a_held_back_document_with_no_new_headline_is_listed_by_a_sentence(title):
    story, update = followed(sumfw.Document(f"{READ} {RETOLD}", "second", title), title=title)
    for summary in (update, story.log().summaries[-1]):
        assert [document.id for document in summary.headlines] == ["second"]
        assert [(p.text, p.mark) for p in summary.previews] == [(RETOLD, "probably read")]


def test_a_new_headline_needs_no_sentence():
    _, update = followed(sumfw.Document(RETOLD, "second", "Crack found"))
    assert ([document.id for document in update.headlines], update.previews) == (["second"], ())


def test_news_that_the_limit_hides_is_listed_without_a_mark():
    other = "Divers have recovered the bell of the chapel from the bed of the river."
    _, update = followed(sumfw.Document(NEWS, "a"), sumfw.Document(other, "b"), sentences=1)
    assert {update.text, update.previews[0].text} == {NEWS, other}
    assert update.previews[0].mark is None


def test_a_preview_is_a_sentence_that_reads_alone_though_a_scrap_is_less_known():
    lead = "Divers recovered the bell of the Harrow chapel from the bed of the river on Monday."
    documents = sumfw.Document(f"{lead} And then he didn't.", "a"), sumfw.Document(NEWS, "b")
    _, update = followed(*documents, sentences=1, prefer="county")
    assert [pick.text for pick in update.previews] == [lead]


def test_a_copy_of_what_was_read_stays_silent():
    assert not followed(sumfw.Document(f"{READ}\n\n{READ}", "second"))[1].headlines


@pytest.mark.parametrize("format", ["text", "markdown", "html", "atom", "json"])
def test_every_format_shows_the_sentence_and_its_mark(format):
    _, update = followed(sumfw.Document(RETOLD, "second"))
    writer = {"name": "text", "sources": True} if format == "text" else format
    sumfw.create("writer", writer).write(update, out := io.StringIO())
    assert "probably read" in out.getvalue()
    assert RETOLD[:-1] in out.getvalue()
