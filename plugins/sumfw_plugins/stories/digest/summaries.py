"""`sumfw.digest`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import sumfw
from sumfw.toolkit.types import Config, Inputs

from .. import DEFAULTS, database
from ..history import History
from ..identity import anonymous
from ..ledger import Ledger
from ..threads import SHORT, Thread, digest_of


def digest(documents: Inputs, *, config: Config = None, **settings: Any) -> sumfw.Timeline:
    """Sort `documents` into stories, and summarize each. Those with more outlets come first.

    `config` and `settings` are those of `Pipeline`. The limit holds for each story.

    >>> news = ["The Orle dam is leaking.", "Rovers won the cup.", "Crews mend the Orle dam."]
    >>> [len(story.documents) for story in digest(news).summaries]
    [2, 1]
    """
    pipeline = sumfw.Pipeline([DEFAULTS, SHORT, config], **settings)
    return digest_with(pipeline, pipeline.documents(documents))


def digest_with(
    pipeline: sumfw.Pipeline,
    documents: Sequence[sumfw.Document],
    watched: Callable[[list[Thread]], Iterable[Thread]] = iter,
) -> sumfw.Timeline:
    with database.scratch() as db:
        summaries = digest_of(anonymous(documents), Ledger(db), History(db, pipeline), watched)
    return sumfw.Timeline("Digest", tuple(summaries))
