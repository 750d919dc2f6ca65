"""`sumfw diff`."""

import os
from pathlib import Path

import click

import sumfw
from sumfw.cli import Output, PipelineFlags, check_output, output_options, pipeline_options, working

from ..differs.units import report
from .watching import make_part_settings, part_options


@click.command()
@click.argument("old", type=click.Path(allow_dash=True))
@click.argument("new", type=click.Path(allow_dash=True))
@click.option("--differ", metavar="NAME", help="What finds the edits; `sumfw plugins` lists them.")
@part_options
@pipeline_options
@output_options
def diff(
    old: str,
    new: str,
    differ: str | None,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    flags: PipelineFlags,
    output: Output,
) -> None:
    """List every addition, change and removal from OLD to NEW (files or URLs), weightiest first.

    There is no limit unless you give one. --all also lists the minor edits.
    """
    if old == new == "-":
        raise sumfw.UserError("only one version can come from standard input")
    check_output(output.path, old, new)
    flags = flags.with_settings(differ=differ, reader=make_part_settings(select, ignore))
    pipeline = sumfw.Pipeline([report.DEFAULTS, flags.config])
    was, now = (Path(each) if os.path.isfile(each) else pipeline.read(each) for each in (old, new))
    with working("Comparing"):
        result = report.diff(was, now, config=pipeline)
    output.write(result)
