"""Nothing that was released may go. Lines are added to released.txt, and never changed."""

import re
from pathlib import Path

import pytest

from compatibility.surface import surface

HERE = Path(__file__).parent
RELEASED = (HERE / "released.txt").read_text("utf-8").splitlines()


def calls(facts):
    found = filter(None, (re.fullmatch(r"call (.+)\((.*)\)", fact) for fact in facts))
    return {call[1]: re.findall(r"[^, ]+", call[2]) for call in found}


def accepts(now, then):
    """Whether every call that suited the parameters `then` suits those of `now`."""

    def by_position(parameters):
        return re.findall(r"\w+", " ".join(parameters).partition("*")[0])

    kept = all(each in now or f"{each}=" in now for each in then if each != "*")
    optional = all(each in then or each.endswith("=") or "*" in each for each in now)
    return kept and optional and by_position(now)[: len(by_position(then))] == by_position(then)


@pytest.fixture(scope="module")
def today():
    return set(surface())


def test_every_released_name_flag_and_option_is_still_there(today):
    assert [fact for fact in RELEASED if fact not in today and not fact.startswith("call ")] == []


def test_every_released_call_is_still_accepted(today):
    now = calls(today)
    assert [name for name, then in calls(RELEASED).items() if not accepts(now[name], then)] == []


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("a b= c= * k= l=", True),
        ("a= b= k=", True),
        ("a * k=", False),
        ("a b * k=", False),
        ("a c= b= * k=", False),
        ("a * b= k=", False),
        ("a b= * k= l", False),
    ],
)
def test_a_signature_may_only_grow(now, expected):
    assert accepts(now.split(), ["a", "b=", "*", "k="]) == expected
