import datetime
import re

import pytest
from dateutil.relativedelta import relativedelta, weekday
from hypothesis import example, given, settings
from hypothesis import strategies as st

import sumfw

THURSDAY = "2025-03-06"


def dated(text, date=THURSDAY, **options):
    document = sumfw.Document(text, date=date)
    return sumfw.summarize(document, rewriters=["dates"], filters=[], **options).text


@pytest.mark.parametrize(
    "expected",
    [
        "The bridge fell yesterday [5 March].",
        "Yesterday morning [5 March] the bridge fell.",
        "The bridge fell on Tuesday [4 March].",
        "The bridge fell Tuesday night [4 March].",
        "On Tuesday [4 March], the bridge fell.",
        "A judge on Tuesday [4 March] released the driver.",
        "Police arrested the driver in Kestwick on Tuesday [4 March].",
        "Police said the driver was arrested on Tuesday [4 March].",
        "The mayor told reporters on Tuesday [4 March] that it was over.",
        "The bridge fell today [6 March].",
        "The bridge will be closed on Tuesday [11 March].",
        "The council is due to vote on Monday [10 March].",
        "She said on Monday [3 March] that the bridge will open tomorrow [7 March].",
    ],
)
def test_it_dates(expected):
    assert dated(re.sub(r" \[.*?\]", "", expected)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The bridge opens on Tuesday.",
        "The bridge is closed on Tuesday.",
        "The council agreed to meet on Tuesday.",
        "The storm threatened to hit Varn on Saturday.",
        "He spent his last night in jail.",
        "The vote was scheduled for Tuesday.",
        "The vote was postponed until Tuesday.",
        "She said it would open on Tuesday.",
        "The bridge will open on Thursday.",
        "The bridge fell last Tuesday.",
        "The market opened every Tuesday.",
        "The bridge fell on Good Friday.",
        "The bridge fell on Tuesday, 25 February.",
        "In 1968 the bridge fell on Tuesday.",
        "The bridge fell the day before yesterday.",
        "Officials warned of high winds on Sunday.",
        "Officials predicted gales on Sunday.",
        "Fans bought tickets for the final on Sunday.",
        "The head said the classes resume on Tuesday.",
        "On Tuesday the classes resume, the head said.",
        "On Tuesday, roads damaged by the flood reopen.",
        "The court will examine the evidence given on Tuesday.",
        "The council listed the roads closed on Sunday.",
        "He noted in 1916 that the attack would start tomorrow.",
        "Her diary says that the ship sailed yesterday.",
        "A neighbour mended my roof yesterday.",
        "Today the bridge is a ruin.",
        "The mayor told USA Today about it.",
        'She said, "The bridge fell yesterday."',
    ],
)
def test_it_leaves_what_is_not_settled(text):
    assert dated(text) == text


def test_it_needs_a_date_and_english():
    text = "The bridge fell yesterday."
    assert dated(text, None) == dated(text, language="fr") == dated(text, "0001-01-01") == text


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.dates(datetime.date(1990, 1, 1), datetime.date(2040, 1, 1)),
    st.integers(0, 6),
    st.sampled_from([("fell", -1), ("will open", 1)]),
)
@example(datetime.date(2025, 1, 1), 0, ("fell", -1))
def test_a_date_is_the_one_that_dateutil_finds(today, day, tense):
    verb, way = tense
    date = today + relativedelta(weekday=weekday(day, way))
    text = f"The bridge {verb} on {date:%A}."
    spelt = f"{date.day} {date:%B}" + f" {date.year}" * (date.year != today.year)
    in_doubt = (date - today).days == (-6 if way < 0 else 0)
    assert dated(text, today) == (text if in_doubt else f"{text[:-1]} [{spelt}].")
