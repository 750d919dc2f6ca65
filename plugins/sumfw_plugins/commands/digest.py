"""`sumfw digest`."""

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
from ..stories.digest.summaries import digest_with
from ..stories.threads import SHORT


@click.command()
@click.argument("docs", nargs=-1, required=True, type=click.Path(allow_dash=True))
@pipeline_options
@output_options
def digest(docs: tuple[str, ...], flags: PipelineFlags, output: Output) -> None:
    """Sort the articles in DOCS (files, folders or URLs) into stories, and summarize each.

    The limit holds for each story, and is 50 words unless you set one. `follow --digest` does the
    same from day to day.
    """
    check_output(output.path, *docs)
    pipeline = flags.pipeline(DEFAULTS | SHORT)
    watched = partial(progress, description="Summarizing")
    output.write(digest_with(pipeline, pipeline.read(*docs), watched))
