"""What tests of every part share: the corpora, the example story and the command line."""

import math
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import strategies as st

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


def story_context(query=None, **settings):
    task = story_task()
    return context_of(task.documents, task.history, query=query, **settings)


def texts(least):
    """A strategy for documents of one sentence a line, over so few words that many recur."""
    words = st.sampled_from(["dam", "road", "town", "crew", "rain", "boat", "farm", "the", "of"])
    line = st.lists(words, min_size=1, max_size=5).map(" ".join)
    return st.lists(
        st.lists(line, min_size=1, max_size=3).map("\n".join), min_size=least, max_size=4
    )


def cosine(a, b):
    """The cosine of two sentences' term counts, written out."""
    x, y = Counter(a.terms), Counter(b.terms)
    lengths = math.hypot(*x.values()) * math.hypot(*y.values())
    return sum(x[term] * y[term] for term in x) / lengths if lengths else 0
