"""`sumfw digest`."""

import click

from sumfw.cli import Output, PipelineFlags, check_output, output_options, pipeline_options

from ..stories.digest.summaries import digest_at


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
    output.write(digest_at(docs, flags.config))
