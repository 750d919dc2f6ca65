"""`sumfw.digest`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Unpack

import sumfw
from sumfw.toolkit.display import host
from sumfw.toolkit.reading import read_with
from sumfw.toolkit.types import Config, Inputs, Settings

from .. import DEFAULTS, database
from ..history import History
from ..identity import anonymous
from ..threads import SHORT, Thread, digest_of
from ..transaction import StoryTransaction


def digest(
    documents: Inputs, *, config: Config = None, **settings: Unpack[Settings]
) -> sumfw.Timeline:
    """Sort `documents` into stories, and summarize each. Those with more outlets come first.

    `config` and `settings` are those of `Pipeline`. The limit holds for each story.

    >>> news = ["The Orle dam is leaking.", "Rovers won the cup.", "Crews mend the Orle dam."]
    >>> [len(story.documents) for story in digest(news).summaries]
    [2, 1]
    """
    pipeline = sumfw.Pipeline([DEFAULTS, SHORT, config], **settings)
    return _digest(pipeline, pipeline.documents(documents))


def digest_at(
    locations: Sequence[str], config: Config, headers: Mapping[str, str]
) -> sumfw.Timeline:
    """The digest of files, folders and URLs, with a progress bar in a terminal."""
    from sumfw.cli import progress

    pipeline = sumfw.Pipeline([DEFAULTS, SHORT, config])
    sent = {url: headers for url in locations if headers and host(url)}
    documents = read_with(sent, locations, pipeline.config.get("reader", {}))
    return _digest(pipeline, documents, lambda all: progress(all, "Summarizing"))


def _digest(
    pipeline: sumfw.Pipeline,
    documents: Sequence[sumfw.Document],
    watched: Callable[[list[Thread]], Iterable[Thread]] = iter,
) -> sumfw.Timeline:
    with database.scratch() as db:
        summaries = digest_of(
            anonymous(documents), StoryTransaction(db), History(db, pipeline), watched
        )
    return sumfw.Timeline("Digest", tuple(summaries))
