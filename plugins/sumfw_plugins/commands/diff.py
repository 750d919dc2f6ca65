"""`sumfw diff`."""

import click

import sumfw
from sumfw.cli import Output, PipelineFlags, check_output, output_options, pipeline_options

from ..differs.units.report import diff_at


@click.command()
@click.argument("old", type=click.Path(allow_dash=True))
@click.argument("new", type=click.Path(allow_dash=True))
@click.option("--differ", metavar="NAME", help="What finds the edits; `sumfw plugins` lists them.")
@pipeline_options
@output_options
def diff(old: str, new: str, differ: str | None, flags: PipelineFlags, output: Output) -> None:
    """List every addition, change and removal from OLD to NEW (files or URLs), weightiest first.

    There is no limit unless you give one. --all also lists the minor edits.
    """
    if old == new == "-":
        raise sumfw.UserError("only one version can come from standard input")
    check_output(output.path, old, new)
    output.write(diff_at(old, new, flags.with_settings(differ=differ).config))
