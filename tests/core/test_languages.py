import pytest

import sumfw

ENGLISH = [
    "Floods hit Kenya: Mombasa governor orders markets shut",
    "Nigeria police arrest Kano protest leader",
    "Ghana president sacks finance minister",
]
OTHERS = {
    "de": "Hochwasser in Bayern: Schulen bleiben zu",
    "es": "El gobierno cierra las escuelas tras las lluvias",
    "cy": "Ysgolion ar gau ar ôl llifogydd yn y gogledd",
    "zh": "洪水过后学校停课",
    "pcm": "Wetin we know about di flood wey kill pipo for Lagos",
}


def languages(texts):
    return sumfw.Pipeline(language="auto").languages([sumfw.Document(text) for text in texts])


@pytest.mark.parametrize("headline", ENGLISH)
def test_an_english_headline_alone_is_english(headline):
    entry = sumfw.Document(headline, title=headline)
    assert sumfw.Pipeline(language="auto").languages([entry]) == ["en"]


def test_a_headline_in_another_language_keeps_it_among_english_ones():
    assert languages([*ENGLISH, *OTHERS.values()]) == ["en"] * len(ENGLISH) + [*OTHERS]


def test_a_text_that_says_too_little_takes_the_language_of_the_others():
    texts = [OTHERS["de"], "Die Brücke ist seit Montag gesperrt", "Berlin", "2025"]
    assert languages(texts) == ["de"] * 4
