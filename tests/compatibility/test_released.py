"""What the last release's docs showed may go only if CHANGELOG.md names it in backticks."""

import re
from pathlib import Path

import pytest

from compatibility.surface import surface
from support import ROOT

RELEASED = Path(__file__).with_name("released.txt").read_text("utf-8").splitlines()
CHANGELOG = (ROOT / "CHANGELOG.md").read_text("utf-8")


def is_announced(fact, changelog):
    """Whether the newest section's upgrade steps have the fact's last name in backticks."""
    steps = re.split(r"(?m)^## ", changelog)[1].partition("### Upgrading")[2].partition("\n#")[0]
    words = re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`]+)`", steps)))
    return re.findall(r"[\w-]+", fact)[-1] in words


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


def test_a_released_name_flag_or_option_is_there_or_announced_as_gone(today):
    gone = [fact for fact in RELEASED if fact not in today and not fact.startswith("call ")]
    assert [fact for fact in gone if not is_announced(fact, CHANGELOG)] == []


def test_a_released_call_is_accepted_or_announced_as_changed(today):
    now = calls(today)
    changed = [
        name for name, then in calls(RELEASED).items() if not accepts(now.get(name, []), then)
    ]
    assert [name for name in changed if not is_announced(name, CHANGELOG)] == []


@pytest.mark.parametrize(
    ("fact", "expected"),
    [
        ("name sumfw.toolkit.text.gone", True),
        ("flag run --old-flag", True),
        ("flag run --old", False),
        ("option ranker mine plain", False),
        ("name sumfw.added", False),
        ("name sumfw.earlier", False),
    ],
)
def test_only_the_newest_upgrade_steps_announce_a_break(fact, expected):
    changelog = (
        "## Next\n### Upgrading\n`text.gone`, `--old-flag` and plain.\n### New\n`added`\n"
        "## Last\n### Upgrading\n`earlier`\n"
    )
    assert is_announced(fact, changelog) == expected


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
