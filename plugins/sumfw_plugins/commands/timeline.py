"""`sumfw timeline`."""

import click

import sumfw
from sumfw.cli import Output, PipelineFlags, check_output, output_options, pipeline_options
from sumfw.toolkit.reading import read_with

from ..stories import DEFAULTS
from ..stories.timeline.summaries import FORMATS, Period, make_timeline


@click.command()
@click.argument("docs", nargs=-1, required=True, type=click.Path(allow_dash=True))
@click.option(
    "--by", type=click.Choice([*FORMATS]), default="day", show_default=True, help="The period."
)
@pipeline_options
@output_options
def timeline(docs: tuple[str, ...], by: Period, flags: PipelineFlags, output: Output) -> None:
    """Summarize each period of DOCS (files, folders or URLs), given what the earlier periods told.

    The limit holds for each period. With --query, documents on other topics are passed over.
    """
    check_output(output.path, *docs)
    pipeline, failures = flags.pipeline(DEFAULTS), list[sumfw.Failure]()
    documents = read_with({}, docs, pipeline.config.get("reader", {}), failures.append)
    output.write(make_timeline(documents, by, pipeline, tuple(failures), progress=True))
