"""`sumfw.digest`."""

from collections.abc import Sequence
from typing import Unpack

import attrs

import sumfw
from sumfw.toolkit.types import Config, Inputs, Settings

from .. import DIGEST_DEFAULTS
from ..briefing import tell_digest
from ..rules import Rules, Texts
from ..storage.database import Database
from ..storage.identity import make_arrivals
from ..updating.memory import Memory


def digest(
    documents: Inputs,
    *,
    mute: Texts = (),
    prefer: Texts = (),
    total: int | None = None,
    config: Config = None,
    **settings: Unpack[Settings],
) -> sumfw.Timeline:
    """Sort `documents` into stories, and summarize each. Those that matter most come first.

    `mute` and `prefer` take words, phrases, outlets and authors. `config` and `settings` are those
    of `Pipeline`. Their limit holds for each story, and `total` for the words of the whole digest.

    >>> news = ["The Orle dam is leaking.", "Rovers won the cup.", "Crews mend the Orle dam."]
    >>> [len(story.documents) for story in digest(news).summaries]
    [2, 1]
    >>> digest(news, mute="Rovers").passed_over
    {'muted': 1}
    """
    pipeline = sumfw.Pipeline([DIGEST_DEFAULTS, config], **settings)
    return make_digest(pipeline.documents(documents), pipeline, Rules(mute, prefer, total))


def make_digest(
    documents: Sequence[sumfw.Document],
    pipeline: sumfw.Pipeline,
    rules: Rules,
    failures: tuple[sumfw.Failure, ...] = (),
    progress: bool = False,
) -> sumfw.Timeline:
    """Return the first digest of a story in memory, dated by its latest document."""
    with Database().open("rehearse") as db:
        memory = Memory(db, pipeline, rules, failures, is_temporary=True)
        result = tell_digest(make_arrivals(documents), memory, "Digest", progress)
    return attrs.evolve(result, date=max((d.date for d in documents if d.date), default=None))
