"""`sumfw timeline`."""

from functools import partial

import click

from sumfw.cli import (
    Output,
    PipelineFlags,
    check_output,
    output_options,
    pipeline_options,
    progress,
)

from ..stories import DEFAULTS
from ..stories.timeline.periods import NAMES
from ..stories.timeline.summaries import timeline_of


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
    watched = partial(progress, description="Summarizing")
    output.write(timeline_of(pipeline.read(*docs), by, pipeline, watched))
