"""`sumfw digest`."""

import click

import sumfw
from sumfw.cli import Output, PipelineFlags, check_output, output_options, pipeline_options
from sumfw.toolkit.display import host
from sumfw.toolkit.reading import read_with

from ..stories import DIGEST_DEFAULTS
from ..stories.digest.summaries import make_digest
from ..stories.rules import Rules
from ..stories.storage.settings import check_headers
from .watching import Command, header_option, make_part_settings, parse_headers, part_options


def rule_options(command: Command) -> Command:
    """Add the options that make a digest the reader's own."""
    help = "The limit in words for a whole digest; 0 for none."
    command = click.option("--total", type=click.IntRange(min=0), metavar="N", help=help)(command)
    for flag, does in ("--prefer", "Put {} first"), ("--mute", "Never show {}"):
        help = f"{does.format('this word, phrase, outlet or author')}; repeatable."
        command = click.option(flag, multiple=True, metavar="TEXT", help=help)(command)
    return command


@click.command()
@click.argument("docs", nargs=-1, required=True, type=click.Path(allow_dash=True))
@rule_options
@part_options
@header_option
@pipeline_options
@output_options
def digest(
    docs: tuple[str, ...],
    mute: tuple[str, ...],
    prefer: tuple[str, ...],
    total: int | None,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    header: tuple[str, ...],
    flags: PipelineFlags,
    output: Output,
) -> None:
    """Sort the articles in DOCS (files, folders or URLs) into stories, and summarize each.

    The limit holds for each story, and is 50 words unless you set one; --total limits them all.
    `follow --digest` does the same from day to day.
    """
    check_output(output.path, *docs)
    rules, headers = Rules(mute, prefer, total), check_headers(parse_headers(header))
    pipeline = flags.with_settings(reader=make_part_settings(select, ignore)).pipeline(
        DIGEST_DEFAULTS
    )
    sent, failures = {url: headers for url in docs if headers and host(url)}, list[sumfw.Failure]()
    options = {"feeds": True, **pipeline.config.get("reader", {})}
    documents = read_with(sent, docs, options, failures.append)
    output.write(make_digest(documents, pipeline, rules, tuple(failures), progress=True))
