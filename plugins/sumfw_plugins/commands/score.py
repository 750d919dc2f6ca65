"""`sumfw score`."""

import json
from pathlib import Path

import click

from sumfw.cli import check_output, open_output, output_file_option

from ..metrics.rouge.function import score_files

FILE = click.Path(exists=True, dir_okay=False, allow_dash=True)


class ManyReferences(click.Command):
    """Lets one --reference take several files, as a shell's `refs/*.txt` gives them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, positional, _ = self.make_parser(ctx).parse_args(list(args))
        spread = args[:1]
        for argument in args[1:]:
            follows_file = spread[-2:-1] == ["--reference"] or spread[-1].startswith("--reference=")
            is_further_file = positional and follows_file and not argument.startswith("-")
            spread += ["--reference", argument] if is_further_file else [argument]
        return super().parse_args(ctx, spread)


@click.command(cls=ManyReferences)
@click.argument("summary", type=FILE)
@click.option(
    "--reference",
    "references",
    multiple=True,
    required=True,
    type=FILE,
    metavar="FILE...",
    help="What people wrote; one file for each person.",
)
@click.option("--language", default="auto", metavar="CODE", help="Such as fr (default auto).")
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="KEY=VALUE",
    help="An option of `sumfw plugins show rouge`, such as metric.stem=false; repeatable.",
)
@click.option(
    "--format", type=click.Choice(["text", "json"]), help="Default: as --output, or text."
)
@output_file_option
def score(
    summary: str,
    references: tuple[str, ...],
    language: str,
    assignments: tuple[str, ...],
    format: str | None,
    output: Path | None,
) -> None:
    """Score the text file SUMMARY by ROUGE; `-` is standard input. A line is a sentence."""
    check_output(output, summary, *references)
    scores = score_files(summary, references, language, assignments)
    suffix = output.suffix[1:].lower() if output else ""
    with open_output(output) as out:
        if (format or suffix) == "json":
            print(json.dumps({"signature": scores.signature, "scores": scores}, indent=2), file=out)
        else:
            print(scores.format_table(), file=out)
