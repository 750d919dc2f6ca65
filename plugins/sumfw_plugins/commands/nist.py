"""`sumfw import`."""

from pathlib import Path

import click

from sumfw.cli import check_output, output_file_option, say, working

from ..datasets.nist.corpus import DOCSETS, DUC_2002, Corpus
from ..datasets.nist.tasks import make_tasks, write_lines, write_runs


@click.command("import", context_settings={"show_default": True})
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "--docset",
    "docsets",
    multiple=True,
    type=click.Choice(DOCSETS, case_sensitive=False),
    help="Make tasks of these sets only; repeatable. Earlier sets are still the history.",
)
@click.option(
    "--topic",
    type=click.Choice(["both", "title", "narrative"]),
    default="both",
    help="The part of a topic that is the query.",
)
@click.option(
    "--duc2002",
    type=click.Choice(DUC_2002),
    default="200e",
    help="The references for DUC 2002: abstracts of so many words, or extracts (e).",
)
@click.option(
    "--peers",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write each system's summaries to this folder, for `evaluate --summaries`.",
)
@output_file_option
def import_(
    paths: tuple[Path, ...],
    docsets: tuple[str, ...],
    topic: str,
    duc2002: str,
    folder: Path | None,
    output: Path | None,
) -> None:
    """Write a task for each document set of DUC 2002, DUC 2005 to 2007, or TAC 2008 and 2009.

    PATHS are the folders, tar archives and topic files as NIST ships them, in any order.
    """
    check_output(output, *map(str, paths))
    corpus = Corpus(duc2002, with_peers=bool(folder))
    for path in paths:
        with working(f"Reading {path}"):
            corpus.add(path)
    tasks = make_tasks(corpus, docsets or DOCSETS, topic)
    systems = f", systems: {write_runs(corpus, tasks, folder)}" if folder else ""
    write_lines(tasks, output)
    say(f"tasks: {len(tasks)}, references: {sum(len(t['references']) for t in tasks)}{systems}")
