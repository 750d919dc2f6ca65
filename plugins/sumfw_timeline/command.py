"""`sumfw timeline`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import attrs
import click

import sumfw
from sumfw.cli import Output, PipelineFlags, output_options, pipeline_options, progress, working
from sumfw.toolkit.recall import fingerprint, recall

from .periods import NAMES, UNDATED, period_of, periods

DEFAULTS = {"filters": ["ontopic", "wellformed", "unread"]}


@click.command()
@click.argument("docs", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option(
    "--by", type=click.Choice(list(NAMES)), default="day", show_default=True, help="The period."
)
@pipeline_options
@output_options
def timeline(docs: tuple[str, ...], by: str, flags: PipelineFlags, output: Output) -> None:
    """Summarize each period of DOCS (files, folders or URLs), given all earlier periods.

    The limit holds for each period. With --query, documents on other topics are passed over.
    """
    pipeline = flags.pipeline(DEFAULTS)
    documents = pipeline.read(*docs)
    names = periods(documents, by)
    with working("Analysing"):
        sentences = pipeline.analyse(documents)
    summaries = progress(_updates(pipeline, sentences, names, by), "Summarizing", len(names))
    output.write(sumfw.Timeline(pipeline.config.get("query") or "Timeline", tuple(summaries)))


def _updates(
    pipeline: sumfw.Pipeline, sentences: Sequence[sumfw.Sentence], names: list[str], by: str
) -> Iterator[sumfw.Summary]:
    new = defaultdict(list)
    for sentence in sentences:
        date = sentence.document.date
        new[period_of(date, by) if date else UNDATED].append(sentence)
    history = _History(pipeline.query)
    for name in names:
        if name in new:
            context = pipeline.context(new[name], history.bearing_on(new[name]))
            yield attrs.evolve(pipeline.select(context), id=name)
            history.add(new[name])
        else:
            yield sumfw.Summary((), name, reason="no documents")


@attrs.frozen
class _History:
    """The distinct sentences so far. A period sees only a part, or a year would be quadratic."""

    query: sumfw.Sentence | None
    sentences: list[sumfw.Sentence] = attrs.field(factory=list)
    fingerprints: list[bytes] = attrs.field(factory=list)
    positions: dict[str, int] = attrs.field(factory=dict)

    def add(self, sentences: Sequence[sumfw.Sentence]) -> None:
        for sentence in sentences:
            if sentence.text not in self.positions:
                self.positions[sentence.text] = len(self.sentences)
                self.sentences.append(sentence)
                self.fingerprints.append(fingerprint(sentence))

    def bearing_on(self, new: Sequence[sumfw.Sentence]) -> list[sumfw.Sentence]:
        copies = {self.positions[s.text] for s in new if s.text in self.positions}
        found = copies.union(recall(new, self.fingerprints, self.query))
        return [self.sentences[position] for position in sorted(found)]
