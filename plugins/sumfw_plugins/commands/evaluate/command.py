"""`sumfw evaluate`."""

from itertools import chain
from pathlib import Path

import click

import sumfw
from sumfw.cli import (
    PipelineFlags,
    check_output,
    open_output,
    output_file_option,
    parallel_options,
    pipeline_options,
    progress,
)

from .cases import held_to_limit, read_cases
from .experiment import Experiment
from .formats import SUFFIXES, WRITERS
from .layout import Table, choose_columns
from .metrics import metrics_of
from .plot import check_plottable, plot
from .results import tally
from .systems import systems_of

FILE = click.Path(dir_okay=False, allow_dash=True)
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


class InOrder(click.Command):
    """Remembers how --config and --summaries alternate, which click would forget."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        ctx.params["order"] = [each.name for each in given if each.name in ("configs", "summaries")]
        return super().parse_args(ctx, args)


@click.command(cls=InOrder)
@click.argument("tasks", type=FILE)
@click.option(
    "--summaries", multiple=True, type=FILE, help="A finished run: `id` and `text` on each line."
)
@click.option(
    "--metric",
    "metric_names",
    multiple=True,
    default=["rouge"],
    metavar="NAME",
    help="Default rouge; repeatable. An option is --set metric.KEY=VALUE, or metric.NAME.KEY.",
)
@click.option(
    "--sweep",
    "sweeps",
    multiple=True,
    metavar="KEY=A,B,C",
    help="A row for each value; repeat it for keys that move in step.",
)
@click.option("--plot", "picture", type=NEW_FILE, help="Draw the sweep as PNG, PDF or SVG.")
@click.option("--no-baselines", is_flag=True, help="Leave out the references and the oracle.")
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
    metric_names: tuple[str, ...],
    sweeps: tuple[str, ...],
    picture: Path | None,
    no_baselines: bool,
    no_time: bool,
    measures: tuple[str, ...],
    statistics: tuple[str, ...],
    format: str | None,
    output: Path | None,
    flags: PipelineFlags,
    jobs: int,
    scheduler: str | None,
) -> None:
    """Compare pipelines (--config) and finished runs (--summaries) on the task file TASKS.

    Both options repeat. Rows come in the order given, and each is tested against the first.
    A finished summary over the limit is scored whole, unless --truncate cuts it.
    """
    for target in (output, picture):
        check_output(target, tasks, *summaries, *flags.configs)
    if picture:
        if not sweeps:
            raise sumfw.UserError("--plot draws a sweep; add --sweep KEY=A,B,C")
        check_plottable(picture)
    of_metrics = [each for each in flags.assignments if each.startswith("metric.")]
    flags = flags._replace(assignments=tuple(a for a in flags.assignments if a not in of_metrics))
    metrics = metrics_of(metric_names, of_metrics)
    systems = systems_of(flags, summaries, order, sweeps)
    common, cut = flags.pipelines()[0], flags.settings.get("truncate", False)
    experiment = Experiment(systems, metrics, common, not no_baselines, cut, not no_time)
    limited = flags.settings.keys() & {"words", "sentences"} or any(s.pipeline for s in systems)

    def limit_of(task: sumfw.Task) -> int | None:
        """Finished runs alone are not held to the default limit, which nobody has asked for."""
        return common.for_task(task).config.get("words") if limited else task.words

    # Unless it is a pipe, the input is checked first, so that a fault costs no work.
    rereadable = all(Path(path).is_file() for path in (tasks, *summaries))
    total = sum(1 for _ in read_cases(tasks, summaries, experiment.check)) if rereadable else None
    cases = held_to_limit(read_cases(tasks, summaries, experiment.check), limit_of, cut)
    outcomes = sumfw.map_tasks(experiment.run, cases, jobs=jobs, scheduler=scheduler)
    outcomes = progress(outcomes, "Evaluating", total)
    first = next(outcomes)
    choose_columns(first.entries[0].scores, measures, statistics)  # A misspelling fails early.
    results = tally(systems, chain([first], outcomes))
    if not results.keys:
        raise sumfw.UserError(f"{tasks}: no task got a score from {', '.join(metric_names)}")
    table = Table(results, choose_columns(results.keys, measures, statistics))
    with open_output(output) as out:
        WRITERS[format or SUFFIXES.get(output.suffix.lower() if output else "", "text")](table, out)
    if picture:
        plot(table, picture)
