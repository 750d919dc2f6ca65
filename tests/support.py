"""What tests of every part share: the corpora, the example story and the command line."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import sumfw
from sumfw.cli._main import main

ROOT = Path(__file__).parent.parent
STORY = ROOT / "examples" / "story"


def shared(name):
    """A file of the corpora beside the checkout; the test is skipped without it."""
    path = ROOT.parent / "shared" / name
    if not path.exists():
        pytest.skip(f"needs ../shared/{name}")
    return path


def cli(*arguments, input=None):
    """Run `sumfw` in this process. The result has `exit_code`, `stdout` and `stderr`."""
    return CliRunner().invoke(main, [str(each) for each in arguments], input=input)


def context_of(new, read=(), **settings):
    """The context of some texts, with no filters unless `settings` name them."""
    pipeline = sumfw.Pipeline(**{"filters": [], **settings})

    def analyse(texts, prefix):
        texts = [texts] if isinstance(texts, str) else texts
        return pipeline.analyse(
            sumfw.Document(text, f"{prefix}{i}") if isinstance(text, str) else text
            for i, text in enumerate(texts)
        )

    return pipeline.context(analyse(new, "new"), analyse(read, "read"))


def story_task(query=None):
    """The example story as an update task: its later half, given the earlier."""
    documents = sumfw.read(STORY)
    return sumfw.Task(documents[5:], documents[:5], id="story", query=query)
