"""`sumfw batch`."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import click

import sumfw

from .._errors import located
from .._io.tasks import BadTask, Columns, scan_tasks
from ._options import (
    PipelineFlags,
    column_option,
    output_file_option,
    parallel_options,
    pipeline_options,
)
from ._resume import Item, catch_up, checksum, draft_of
from ._terminal import check_output, progress, say


class Line(NamedTuple):
    json: str
    error: sumfw.Error | None = None


@click.command()
@click.argument("tasks", type=click.Path(dir_okay=False, allow_dash=True))
@column_option
@pipeline_options
@parallel_options
@click.option("--format", type=click.Choice(["json"]), expose_value=False, help="The output.")
@output_file_option
@click.option(
    "--resume", is_flag=True, help="Keep --output's summaries; do the failed and the rest."
)
def batch(
    tasks: str,
    columns: Columns,
    flags: PipelineFlags,
    jobs: int,
    scheduler: str | None,
    output: Path | None,
    resume: bool,
) -> None:
    """Write one JSON summary a line for the task file TASKS, in its order.

    A task that fails gets a line with `error`; the others go on, and the exit status tells.
    """
    pipeline = flags.pipeline()
    stream = scan_tasks(tasks, columns)
    items = chain([next(stream)], stream)  # An unreadable file fails before --output is touched.
    if resume and not output:
        raise sumfw.UserError("--resume needs --output")
    check_output(output, tasks)
    codes = []

    def summarized(tasks: Iterable[Item]) -> Iterator[str]:
        work = partial(_summarize, pipeline)
        lines = sumfw.map_tasks(work, tasks, jobs=jobs, scheduler=scheduler)
        for line in progress(lines, "Summarizing") if output or not sys.stdout.isatty() else lines:
            if line.error:
                say(f"error: {line.error}")
                codes.append(line.error.exit_code)
            yield line.json

    try:
        if output and resume and output.exists():
            catch_up(output, items, pipeline, summarized)
        elif output and draft_of(output).exists():
            draft_of(output).unlink()  # It belongs to the output that this run replaces.
        file = output and output.open("a" if resume else "w", encoding="utf-8", newline="\n")
    except OSError as error:
        raise sumfw.UserError(f"{error.filename or output}: {error.strerror}") from error
    with file or nullcontext(sys.stdout) as out:
        for line in summarized(items):
            print(line, file=out, flush=True)
    if codes:
        say(f"error: {len(codes)} of the tasks failed")
        sys.exit(min(codes))


def _summarize(pipeline: sumfw.Pipeline, task: Item) -> Line:
    try:
        if isinstance(task, BadTask):
            raise task.error
        with located(task.origin):
            if not any(map(str.isalnum, chain.from_iterable(d.text for d in task.documents))):
                raise sumfw.UserError("no text in `documents`")
            return Line(json.dumps({**pipeline.run(task).to_dict(), "digest": checksum(task)}))
    except Exception as fault:
        error = fault if isinstance(fault, sumfw.Error) else sumfw.Error(repr(fault))
        return Line(json.dumps({"id": task.id, "error": str(error)}), error)
