"""`sumfw evaluate`."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import sumfw
from sumfw.cli import (
    PipelineFlags,
    check_output,
    column_option,
    open_output,
    output_file_option,
    parallel_options,
    pipeline_options,
    progress,
)

from ..evaluation import function
from ..evaluation.formats import SUFFIXES, WRITERS
from ..evaluation.plot import check_plottable
from ..evaluation.runs import Run, read_runs

NEW_FILE = click.Path(dir_okay=False, path_type=Path)
# One value of a sweep: a comma within brackets, braces or quotes does not end it.
_VALUE = re.compile(r"""(?:\[[^\]]*\]|\{[^}]*\}|"[^"]*"|[^,])+""")


class InOrder(click.Command):
    """Remembers how --config and --summaries alternate, which click would forget."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        ctx.params["order"] = [each.name for each in given if each.name in ("configs", "summaries")]
        return super().parse_args(ctx, args)


def _parse_sweeps(_context: object, _option: object, sweeps: Sequence[str]) -> dict[str, list[str]]:
    parsed = {}
    for sweep in sweeps:
        key, _, listed = sweep.partition("=")
        if not (values := _VALUE.findall(listed)):
            raise click.BadParameter(f"give KEY=A,B,C, such as words=50,100, not {sweep!r}")
        parsed[key.strip()] = [value.strip() for value in values]
    if len(parsed) < len(sweeps):
        raise click.BadParameter("a key is named twice; list all of its values in one")
    return parsed


@click.command(cls=InOrder)
@click.argument("tasks", type=click.Path(dir_okay=False, allow_dash=True))
@column_option
@click.option(
    "--summaries",
    multiple=True,
    type=click.Path(allow_dash=True),
    help="A finished run (rows with `id` and `text`, or one summary a line), or a folder.",
)
@click.option(
    "--metric",
    "metrics",
    multiple=True,
    metavar="NAME",
    callback=lambda _context, _option, names: [*dict.fromkeys(names)],
    help="Default rouge; repeatable. An option is --set metric.KEY=VALUE, or metric.NAME.KEY.",
)
@click.option(
    "--sweep",
    "sweeps",
    multiple=True,
    metavar="KEY=A,B,C",
    callback=_parse_sweeps,
    help="A row for each value; repeat it for keys that move in step.",
)
@click.option("--plot", "picture", type=NEW_FILE, help="Draw the sweep as PNG, PDF or SVG.")
@click.option("--no-baselines", is_flag=True, help="Leave out the references and the oracle.")
@click.option(
    "--oracle",
    metavar="NAME[:STATISTIC]",
    help="The oracle's goal, such as ROUGE-1,ROUGE-2:f (default ROUGE-2:recall).",
)
@click.option(
    "--save-oracle", type=NEW_FILE, help="Write the oracle's summaries, as --summaries reads them."
)
@click.option("--pairs", is_flag=True, help="Test every two systems against each other.")
@click.option("--skip-empty", is_flag=True, help="Leave out tasks that lack text or references.")
@click.option("--no-time", is_flag=True, help="Leave out the times, so that output is repeatable.")
@click.option(
    "--measure", "measures", multiple=True, metavar="NAME", help="A column, such as ROUGE-2."
)
@click.option(
    "--statistic", "statistics", multiple=True, metavar="NAME", help="recall, precision or f."
)
@click.option("--format", type=click.Choice(list(WRITERS)), help="Default: as --output, or text.")
@output_file_option
@pipeline_options
@parallel_options
def evaluate(
    tasks: str,
    summaries: tuple[str, ...],
    order: list[str],
    picture: Path | None,
    no_baselines: bool,
    no_time: bool,
    format: str | None,
    output: Path | None,
    flags: PipelineFlags,
    **options: Any,
) -> None:
    """Compare pipelines (--config) and finished runs (--summaries) on the task file TASKS.

    Both options repeat. Rows come in the order given, and each is tested against the first.
    A finished summary over the limit is scored whole, unless --truncate cuts it.
    """
    for target in (output, picture):
        check_output(target, tasks, *summaries, *flags.configs)
    saved = options["save_oracle"]
    if saved and saved.resolve() in (Path("-").resolve(), output and output.resolve()):
        raise sumfw.UserError("--save-oracle needs a file of its own, apart from the table")
    if picture:
        check_plottable(picture, bool(options["sweeps"]))
    configs, runs = iter(flags.configs), map(read_runs, summaries)
    rows: list[str | Run] = []
    for option in order:
        rows += [next(configs)] if option == "configs" else next(runs)
    evaluation = function.evaluate(
        tasks,
        rows,
        baselines=not no_baselines,
        timed=not no_time,
        assignments=flags.assignments,
        progress=progress,
        **options,
        **flags.settings,
    )
    suffix = output.suffix.lower() if output else ""
    with open_output(output) as out:
        evaluation.write(out, format or SUFFIXES.get(suffix, "text"))
    if picture:
        evaluation.plot(picture)
