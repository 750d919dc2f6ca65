"""`sumfw timeline`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import attrs
import click

import sumfw
from sumfw.cli import (
    Output,
    PipelineFlags,
    check_output,
    output_options,
    pipeline_options,
    progress,
    working,
)
from sumfw.toolkit.recall import DEFAULTS, fingerprint, recall

from .periods import NAMES, UNDATED, period_of, periods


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
    check_output(output.path, *docs)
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
    # Each distinct sentence so far. A period sees only a part, or a year would be quadratic.
    history: dict[str, sumfw.Sentence] = {}
    fingerprints: list[bytes] = []
    query = pipeline.query
    for name in names:
        if name not in new:
            yield sumfw.Summary((), name, reason="no documents")
            continue
        read = list(history.values())
        recalled = [read[position] for position in recall(new[name], fingerprints, query)]
        context = pipeline.context(new[name], recalled)
        yield attrs.evolve(pipeline.select(context), id=name)
        for sentence in new[name]:
            if sentence.text not in history:
                fingerprints.append(fingerprint(sentence))
            if sentence.text not in history or sentence in context.screening.changed:
                history[sentence.text] = sentence  # A fact that changed back has a new date.
