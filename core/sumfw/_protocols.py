"""What each kind of component must do. These are protocols, so nobody inherits from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TextIO

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ._context import Context, Screening
    from ._model import Budget, Document, Sentence, Source, Task
    from ._summary import Summary, Timeline

    Floats = NDArray[np.float64]
    Rows = NDArray[np.intp]


class Pairs(NamedTuple):
    """Edges, as positions in the two lists of rows that were searched."""

    left: Rows
    right: Rows
    weight: Floats
    exact: bool = True
    """False if the search was cut short, so that edges may be missing."""


class Graph(Protocol):
    """Symmetric weights W from 0 to 1 between sentences, with a zero diagonal.

    A sentence is named by its row, which `Context.rows` gives.
    """

    def relevance(self, rows: Rows) -> Floats:
        """The similarity of each row to the query; zeros if there is none."""

    def product(self, rows: Rows) -> Callable[[Floats], Floats]:
        """The function x -> W[rows, rows] x. Make it once and call it often."""

    def block(self, rows: Rows, columns: Rows) -> Floats:
        """W[rows, columns], as a dense array."""

    def pairs(self, rows: Rows, columns: Rows, threshold: float) -> Pairs:
        """The positive entries of W[rows, columns] that are at least `threshold`."""


class Reader(Protocol):
    """Turns a file's bytes, or a URL, into documents."""

    def read(self, source: Source) -> Iterable[Document | Source]:
        """The documents in `source`. A `Source` among them is handed to its own reader."""


class Preprocessor(Protocol):
    """Cuts documents into sentences and terms."""

    def analyse(self, documents: Sequence[Document], language: str) -> Sequence[Sentence]:
        """The body sentences of all `documents`, in order. It is used on queries too."""


class Filter(Protocol):
    """Says which sentences may not be chosen, which are changed, and which conflict."""

    def screen(self, context: Context) -> Screening:
        """What this filter finds. `context.screening` holds what earlier ones found."""


class Similarity(Protocol):
    """Builds the graph of sentences."""

    def build(self, sentences: Sequence[Sentence], query: Sentence | None) -> Graph:
        """The graph with one row for each of `sentences`."""


class Ranker(Protocol):
    """Scores sentences."""

    def rank(self, context: Context) -> Sequence[float] | Floats:
        """One finite score for each of `context.candidates`; higher is better."""


class Scorer(Protocol):
    """Scores whole summaries."""

    def score(
        self, context: Context, summaries: Sequence[Sequence[Sentence]]
    ) -> Sequence[float] | Floats:
        """One finite score for each summary. Scores may hold only within this list."""


class Selector(Protocol):
    """Chooses the summary, calling the ranker and the scorer as it needs."""

    def select(
        self, context: Context, budget: Budget, ranker: Ranker, scorer: Scorer
    ) -> Sequence[Sentence]:
        """Eligible sentences within the budget, no two in conflict, in any order."""


class Metric(Protocol):
    """Evaluates a finished summary."""

    def measure(self, summary: str, task: Task) -> Mapping[str, Mapping[str, float]]:
        """Named scores, such as {"ROUGE-2": {"recall": 0.1}}. A line of `summary` is a sentence."""


class Writer(Protocol):
    """Writes a summary or a timeline in one format."""

    def write(self, result: Summary | Timeline, out: TextIO) -> None:
        """Write `result` so that its text stays text, whatever characters it holds."""
