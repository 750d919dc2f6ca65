"""Muting hides a word and its inflections, everywhere, and nothing else."""

import io

import pytest

import sumfw
from sumfw_plugins.stories.rules import Phrases


@pytest.mark.parametrize(
    ("language", "typed", "forms", "others"),
    [
        ("en", "imports", "import Imported importing", "important importance importer"),
        ("en", "policy", "policies policy's", "police"),
        ("en", "ban", "bans banned banning", "band bane urban"),
        ("en", "university", "universities", "universe universal"),
        ("en", "car", "cars", "care cares caring"),
        ("en", "news", "News", "new"),
        ("en", "general", "generals", "generous generate generally"),
        ("en", "viruses", "virus", "viral"),
        ("en", "woman", "women", "womanly"),
        ("en", "US", "U.S.", "uses used"),
        ("en", "strike", "strikes striking", "striker"),
        ("en", "gunman", "gunmen", "gun"),
        ("en", "Erdogan", "Erdoğan Erdoğan's", "Erdo"),
        ("en", "cafe", "café cafés cafes", "cafeteria"),
        ("en", "résumé", "résumés", "resume resumed"),
        ("en", "die", "dies died dying", "dye diet"),
        ("en", "lens", "lenses", "lent"),
        ("en", "July", "July's", "Julie"),
        ("fr", "armées", "armée Armées", "arme armes"),
        ("fr", "armes", "arme", "armée armées"),
        ("fr", "marché", "marchés", "marche marches"),
        ("fr", "importer", "importe importé importées", "important"),
        ("fr", "États", "état Etats", "été"),
        ("es", "papá", "Papá", "papa"),
        ("de", "Zölle", "Zoll Zöllen", "Zöllner"),
        ("sv", "hår", "håret", "har här"),
        ("sv", "mal", "Mal", "mål"),
        ("cs", "byt", "bytu byty", "být"),
        ("es", "eleccion", "elección elecciones", "electoral"),
        ("de", "Haus", "Hauses Häuser Häusern", "häuslich"),
        ("de", "Zeit", "Zeiten", "Zeitung zeitig"),
        ("fr", "importations", "importation", "important importance"),
        ("fr", "journal", "journaux", "journaliste"),
        ("es", "elección", "elecciones", "electoral"),
        ("es", "importe", "importes", "importante importancia"),
        ("it", "importazione", "importazioni", "importante"),
        ("pt", "importação", "importações", "importante"),
        ("nl", "boom", "bomen", "bodem"),
        ("sv", "bil", "bilen bilarna", "billig"),
        ("ru", "выборы", "выборов выборами", "выборочный"),
        ("tr", "seçim", "seçimler seçimde", "seçici"),
    ],
)
def test_a_word_matches_its_inflections_only(language, typed, forms, others):
    document = sumfw.Document("")
    phrases = Phrases([typed], sumfw.Pipeline(language=language), [document])
    words = f"{forms} {others}".split()
    assert [word for word in words if phrases.are_in(document, word)] == forms.split()


QUAY = "The north quay is shut for repairs until the end of May."
CUP = "The cup final drew {} Rovers supporters to the market square."
BUS = "Buses will run every ten minutes from the station."


@pytest.mark.parametrize("format", ["text", "markdown", "html", "atom", "json", "cited"])
def test_muted_text_is_in_no_result_even_if_it_was_told_before(format):
    sumfw.Story("s").update(f"{CUP.format(900)} The ferry will leave from pier four.")
    story = sumfw.Story("s", mute="cup final", explain=True, sentences=1)
    like = "The match drew 1,200 supporters to the market square."
    update = story.update(f"# Cup finals\n\n# Port\n\n{QUAY} {CUP.format(950)} {BUS} {like}")
    sumfw.create("writer", format).write(update, out := io.StringIO())
    for result in story.more(), story.more(), story.log(), story.log("today"):
        sumfw.create("writer", format).write(result, out)
    written = out.getvalue()
    assert ("quay" in written, "Rovers" in written, "up final" in written) == (True, False, False)
    (pick,) = update.sentences
    assert pick.document.text[pick.start : pick.end] == pick.text


def test_what_was_muted_in_any_update_waits_again_once_the_rule_is_gone():
    story = sumfw.Story(mute="rovers")
    story.update(f"{QUAY} {CUP.format(900)}"), story.update(BUS)
    assert (story.waiting, story.more().text) == (0, "")
    story.unset("rovers")
    assert (story.waiting, story.more().text) == (1, CUP.format(900))


def test_a_rule_for_one_page_hides_nothing_afterwards():
    sumfw.Story("s", sentences=1, ranker="lead", selector="top").update(f"{QUAY} {BUS}")
    assert sumfw.Story("s", mute="bus").more().text == ""
    assert sumfw.Story("s").more().text == BUS
