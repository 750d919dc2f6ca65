"""What a type checker tells those who call the stories' functions."""

import re

import pytest

from sumfw._config import KEYS
from sumfw.toolkit.types import Settings
from support import ROOT

PROGRAM = """\
import sumfw

story = sumfw.Story("s", words=40, ranker={"name": "pnr2"}, filters=["unread"])
print(story.more().text, story.more().sentences[0].was, story.undo().summaries[0].tally)
sumfw.timeline("Text.", by="week", query=None)
sumfw.Story(wrds=40)
sumfw.digest("Text.", words="40")
sumfw.timeline("Text.", by="fortnight")
"""


def test_the_typed_settings_are_the_keys_of_a_config():
    assert Settings.__optional_keys__ == set(KEYS)


def test_a_type_checker_rejects_only_the_mistakes(monkeypatch):
    api = pytest.importorskip("mypy.api")
    monkeypatch.chdir(ROOT)
    report, *_ = api.run(["--config-file", "/dev/null", "--follow-imports=silent", "-c", PROGRAM])
    assert re.findall(r"<string>:(\d+): error", report) == ["6", "7", "8"]
