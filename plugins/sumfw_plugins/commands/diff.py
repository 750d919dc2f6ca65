"""`sumfw diff`."""

from pathlib import Path

import click

import sumfw
from sumfw.cli import Output, PipelineFlags, check_output, output_options, pipeline_options, working

from ..differs.units import report


@click.command()
@click.argument("old", type=click.Path(allow_dash=True))
@click.argument("new", type=click.Path(allow_dash=True))
@pipeline_options
@output_options
def diff(old: str, new: str, flags: PipelineFlags, output: Output) -> None:
    """List every addition, change and removal from OLD to NEW (files or URLs), weightiest first.

    There is no limit unless you give one. --all also lists the minor edits.
    """
    if old == new == "-":
        raise sumfw.UserError("only one version can come from standard input")
    check_output(output.path, old, new)
    pipeline = flags.pipeline(report.WITH_CODE)
    versions = pipeline.read(old), pipeline.read(new)
    report.warn_of_unread((Path(old), Path(new)), versions)
    with working("Comparing"):
        summary = report.diff(*versions, config=flags.config)
    output.write(summary)
