"""`sumfw train`."""

from pathlib import Path
from typing import Any

import click

from sumfw import UserError, cli
from sumfw.toolkit.text import printable

from ..scorers.rankboost import training


@click.command(context_settings={"show_default": True})
@click.argument(
    "files",
    metavar="TASKS...",
    nargs=-1,
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True),
)
@cli.column_option
@click.option(
    "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write the model here."
)
@click.option(
    "--feature",
    "features",
    multiple=True,
    metavar="NAME[:KEY=VALUE]...",
    help="A scorer to blend, such as f2:normalize=true; repeatable; replaces the default ones.",
)
@click.option(
    "--lists",
    type=click.Choice(training.LISTS),
    default="search",
    help="Learn from summaries like those a search meets, or from the paper's, with references.",
)
@click.option(
    "--metric",
    default="rouge",
    metavar="NAME",
    help="What grades the summaries; --set metric.KEY=VALUE sets its options.",
)
@click.option(
    "--measure",
    default="",
    show_default=False,
    metavar="NAME[:STATISTIC]",
    help="Which of its scores to raise, such as ROUGE-2:f (default: the first).",
)
@click.option("--rounds", type=click.IntRange(1), default=200, help="The rounds of boosting.")
@click.option("--positive/--no-positive", default=True, help="A higher rank never lowers a score.")
@click.option(
    "--folds", type=click.IntRange(2), metavar="K", help="Cross-validate, and print two tables."
)
@click.option(
    "--event", metavar="REGEX", help="The part of a task's id that names its event, as '^[^-]+'."
)
@click.option(
    "--search/--no-search", default=True, help="With --folds, also make the slow second table."
)
@cli.pipeline_options
@cli.parallel_options
def train(
    files: tuple[str, ...],
    output: Path | None,
    features: tuple[str, ...],
    flags: cli.PipelineFlags,
    **options: Any,
) -> None:
    """Learn from the task files TASKS to rank whole summaries, for --scorer rankboost.

    If tasks have a history or a query, the model keeps to the default's summaries, unless leaving
    them scores significantly better on held-out events.

    With --folds, tasks that share an id, a document or an --event stay in one fold, and the
    pipeline's selector (default genetic) searches under each feature and under the model.
    """
    if not output and not options["folds"]:
        raise UserError("give --output for a model, or --folds for cross-validation, or both")
    cli.check_output(output, *files)
    if len(flags.configs) > 1:
        raise UserError("this command takes one --config")
    result = training.train(
        files,
        flags.configs[0] if flags.configs else None,
        features=features or None,
        assignments=flags.assignments,
        progress=cli.progress,
        **options,
        **flags.settings,
    )
    if output:
        result.save(output)
        share = f"{result.pairs_right:.1%}"
        cli.say(f"wrote {output}: it orders {share} of its own training pairs rightly, by weight")
        if result.keeps_to_default:
            cli.say("it keeps to the default's choices: it was no better on held-out events")
    if result.tables:
        print(printable(result.tables))
