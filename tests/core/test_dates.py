import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

import sumfw
from sumfw.toolkit.text import parse_date

DAYS = st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31))
UNAMBIGUOUS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%Y%m%d",
    "%Y-%m-%dT23:59:00-08:00",
    "%Y-%m-%d 00:30:00+14:00",
    "%d %B %Y",
    "%d-%b-%Y",
    "%B %d, %Y",
    "%A, %B %d, %Y 3:04 PM",
    "%a, %d %b %Y 23:30:00 EST",
    "%Y年%m月%d日",
]


@given(DAYS, st.sampled_from(UNAMBIGUOUS), st.sampled_from([None, "dmy", "mdy"]))
def test_a_spelling_with_one_meaning_needs_no_order_and_ignores_one(day, spelling, order):
    assert parse_date(f" {day.strftime(spelling)}\n", order) == day


@given(DAYS, st.sampled_from("/.-"), st.sampled_from(["dmy", "mdy"]))
def test_numbers_are_read_in_the_order_given_and_never_guessed(day, mark, order):
    spelled = day.strftime(mark.join(["%d", "%m", "%Y"] if order == "dmy" else ["%m", "%d", "%Y"]))
    assert parse_date(spelled, order) == day
    if day.day > 12 or day.day == day.month:
        assert parse_date(spelled) == day
    else:
        with pytest.raises(sumfw.UserError, match="day first or month first"):
            parse_date(spelled)


@pytest.mark.parametrize(
    "spelled",
    ["4. März 2025", "mardi 4 mars 2025", "4 de marzo de 2025", "4 марта 2025 г.", "1741089600000"],
)
def test_other_languages_and_unix_time(spelled):
    assert parse_date(spelled) == datetime.date(2025, 3, 4)


@pytest.mark.parametrize(
    ("spelled", "order", "cause"),
    [
        ("March 2025", None, "lacks a day"),
        ("4 March", None, "lacks a day"),
        ("yesterday", None, "not a date"),
        ("2025-02-30", None, "not a date"),
        ("2025-13-01", None, "not a date"),
        ("31 février 2025", None, "not a date"),
        ("13/01/2025", "mdy", "not a date in the order mdy"),
        ("", None, "not a date"),
    ],
)
def test_what_is_no_whole_date_is_refused(spelled, order, cause):
    with pytest.raises(sumfw.UserError, match=cause):
        parse_date(spelled, order)


@given(st.text("0123456789-/.:T +ZMarch", max_size=25))
def test_any_text_gives_a_date_or_a_user_error(text):
    try:
        result = parse_date(text)
    except sumfw.UserError as error:
        result = error
    assert type(result) in (datetime.date, sumfw.UserError)
