"""`sumfw follow`."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import permutations
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import sumfw
from sumfw.cli import (
    Output,
    PipelineFlags,
    check_output,
    open_output,
    output_options,
    pipeline_options,
    say,
    working,
)
from sumfw.toolkit.reading import would_walk
from sumfw.toolkit.types import Result

from ..stories.follow import reports
from ..stories.follow.sources import Watching
from ..stories.follow.story import Story
from ..stories.storage.database import locate_folder
from .digest import rule_options
from .watching import header_option, parse_headers, part_options

_SETTINGS = ("mute", "prefer", "total", "read_in_full", "notify")
"""The flags that are arguments of `Story`."""
_ACTIONS = ("list", "forget", "drop", "undo", "log", "search")
"""The flags that make no summary."""
_FOR_UPDATES = ("notify", "unset", "from_now", "select", "ignore", "header")
_CONFLICTS = {
    **dict.fromkeys(_ACTIONS, (*_ACTIONS, *_SETTINGS, *_FOR_UPDATES, "more", "peek")),
    "more": _FOR_UPDATES,
    "peek": ("unset", "from_now"),
}


@click.command()
@click.argument("name", required=False)
@click.argument("new", nargs=-1, type=click.Path(allow_dash=True, readable=False))
@click.option("--peek", is_flag=True, help="Record nothing.")
@click.option("--more", is_flag=True, help="Show what was not shown yet, the latest first.")
@click.option("--full-text/--no-full-text", help="Fetch the articles that feeds link to.")
@click.option("--digest/--no-digest", help="One short update for each story.")
@click.option("--differ", metavar="NAME", help="What finds the edits in a document that changed.")
@rule_options
@click.option("--unset", multiple=True, metavar="TEXT", help="Take back a --mute or a --prefer.")
@click.option("--notify", multiple=True, metavar="URL", help="Deliver by Apprise; repeatable.")
@click.option("--read-in-full/--no-read-in-full", help="Count whole documents as told.")
@click.option("--from-now", is_flag=True, help="Record what is there as read, and show nothing.")
@part_options
@header_option
@click.option("--search", metavar="TEXT", help="Find fetched sentences, with dates and sources.")
@click.option("--log", is_flag=True, help="Show the past updates.")
@click.option("--since", metavar="DAY", help="With --log: one catch-up on all since this day.")
@click.option("--undo", is_flag=True, help="Take back the last update, so it is new again.")
@click.option("--drop", multiple=True, metavar="SOURCE", help="Stop reading a source; repeatable.")
@click.option("--forget", is_flag=True, help="Delete the story.")
@click.option("--list", is_flag=True, help="List the stories, with their sources.")
@pipeline_options
@output_options
def follow(
    name: str | None, new: tuple[str, ...], flags: PipelineFlags, output: Output, **options: Any
) -> None:
    """Summarize what is new in the story NAME, and remember what you were told.

    NEW (files, folders or URLs) and the options are remembered, so `sumfw follow NAME` is enough
    next time. `-` is standard input. With --query, documents on other topics are passed over.
    """
    source_of = click.get_current_context().get_parameter_source
    given = {key: options[key] for key in options if source_of(key) != ParameterSource.DEFAULT}
    reader = {"full_text": given["full_text"]} if "full_text" in given else None
    flags = flags.with_settings(reader=reader, differ=given.get("differ"))
    action = _choose_action(given, name, new, flags, output)
    if action == "list":
        with open_output(output.path) as out:
            out.write(listed := reports.format_stories(output.format, is_public=bool(output.path)))
        if not listed:
            say("no stories yet; start one with `sumfw follow NAME SOURCE...`")
        return
    story = Story(name, config=flags.config, **{k: given[k] for k in _SETTINGS if k in given})
    if output.path:
        _check_place(output.path, [*story.sources, *new])
    if output.format == "text":
        output = Output.choose("text", output.path, sources=True)
    is_digest = bool(given.get("digest", story.options.get("digest")))
    if given.get("total") and not is_digest:
        raise click.UsageError("--total limits a digest; add --digest, or use --words.")
    if unset := given.pop("unset", None):
        Story(name).unset(*unset)
        say(f"took back {', '.join(unset)}")
        if not (new or given or any(flags)):
            return
    match action:
        case "log":
            since = given.get("since")
            output.write(log := story.log(since), keep_unread=since is not None)
            if not (log.summaries or log.passed_over):
                say(f"nothing was shown since {since}" if since else "no updates yet")
        case "search":
            output.write(found := story.search(given["search"]))
            if more := found.tally[sumfw.Mark.MORE]:
                say(f"{more:,} more found; --all shows them")
        case "undo":
            say(reports.describe_undoing(story.undo()))
        case "drop":
            story.drop(*given["drop"])
            say(f"dropped {', '.join(given['drop'])}; what it brought stays in the story")
        case "forget":
            story.forget()
            say(f"forgot {story}")
        case _:
            with working("Summarizing"):
                result = _update(story, new, given, is_digest, output)
            waiting = 0 if "peek" in given else story.waiting
            if line := reports.make_closing_line(result, "peek" not in given, waiting):
                say(line)


def _update(
    story: Story, new: Sequence[str], given: Mapping[str, Any], is_digest: bool, output: Output
) -> Result:
    """Write and return an update, or a further page. It is recorded only once it is written."""
    write, peek = partial(output.write, keep_unread=True), "peek" in given
    if "more" in given:
        return story.more(peek=peek, deliver=write)
    if new and not story.sources and os.path.isfile(story.name):
        sumfw.warn(f"{story.name} is taken as the story's name, and is not read")
    headers = parse_headers(given["header"]) if "header" in given else None
    watching = Watching(select=given.get("select"), ignore=given.get("ignore"), headers=headers)
    if "from_now" in given:
        write(result := story.from_now(sources=new, digest=is_digest, **watching))
    elif is_digest:
        return story.digest(sources=new, peek=peek, deliver=write, **watching)
    elif peek:
        write(result := story.peek(sources=new, **watching))
    else:
        return story.update(sources=new, deliver=write, **watching)
    return result


def _choose_action(
    given: Mapping[str, Any],
    name: str | None,
    new: Sequence[str],
    flags: PipelineFlags,
    output: Output,
) -> str | None:
    """Return the flag that asks for no summary, if any. What it would ignore is refused."""
    action = next((flag for flag in _ACTIONS if flag in given), None)
    for flag, other in permutations(given, 2):
        if other in _CONFLICTS.get(flag, ()):
            raise click.UsageError(f"--{flag} and --{other.replace('_', '-')} do not go together.")
    if action and (given.get("digest") or (any(flags) and action != "search")):
        raise click.UsageError(f"--{action} takes no option of a summary, as it makes none.")
    if action == "list" and name is not None:
        raise click.UsageError("--list takes no NAME.")
    if action == "list" and output.format not in ("text", "json"):
        raise click.UsageError("--list writes text or json.")
    if action != "list" and not (name or "").strip():
        raise click.UsageError("Give the story's NAME; --list shows the stories.")
    if new and (action or "more" in given):
        raise click.UsageError(f"--{action or 'more'} takes no NEW.")
    if "since" in given and action != "log":
        raise click.UsageError("--since goes with --log.")
    return action


def _check_place(path: Path, sources: Sequence[str]) -> None:
    """Refuse a file that the next run would read as news, or would open as a database."""
    check_output(path, *sources)
    if Path(os.path.realpath(path)).parent == Path(os.path.realpath(locate_folder())):
        raise sumfw.UserError(f"{path}: that folder is for the stories' databases")
    for source in sources:
        is_source = os.path.realpath(source) == os.path.realpath(path)
        if is_source or (os.path.isdir(source) and would_walk(source, path)):
            raise sumfw.UserError(
                f"{path}: the story follows {source}, and would read its own output as news;"
                " write it somewhere else"
            )
