"""`sumfw follow`."""

import os
import unicodedata
from collections.abc import Sequence
from typing import Any

import attrs
import click

import sumfw
from sumfw.cli import (
    Output,
    PipelineFlags,
    check_output,
    output_options,
    pipeline_options,
    say,
    working,
)
from sumfw.toolkit.recall import DEFAULTS
from sumfw.toolkit.text import printable

from . import manage, updates
from .database import Mode
from .sources import Harvest, absolute, lasts
from .story import Settings, opened


@click.command()
@click.argument("name", required=False)
@click.argument("new", nargs=-1, type=click.Path(allow_dash=True, readable=False))
@click.option("--peek", is_flag=True, help="Record nothing.")
@click.option("--more", is_flag=True, help="Show more of the last update.")
@click.option(
    "--full-text/--no-full-text", default=None, help="Fetch the articles that feeds link to."
)
@click.option("--log", is_flag=True, help="Show the past updates.")
@click.option("--undo", is_flag=True, help="Take back the last update, so it is unread again.")
@click.option("--drop", multiple=True, metavar="SOURCE", help="Stop reading a source; repeatable.")
@click.option("--forget", is_flag=True, help="Delete the story.")
@click.option("--list", is_flag=True, help="List the stories, with their sources.")
@pipeline_options
@output_options
def follow(
    name: str | None,
    new: tuple[str, ...],
    peek: bool,
    full_text: bool | None,
    flags: PipelineFlags,
    output: Output,
    **actions: Any,
) -> None:
    """Summarize what is new in the story NAME, and remember it as read.

    NEW (files, folders or URLs) and the options are remembered, so `sumfw follow NAME` is enough
    next time. `-` is standard input. With --query, documents on other topics are passed over.
    """
    if full_text is not None:
        flags = flags._replace(settings={**flags.settings, "reader": {"full_text": full_text}})
    if output.format == "text":
        output = output._replace(writer=sumfw.create("writer", {"name": "text", "sources": True}))
    action = _the_action(actions, name, new, summarizes=peek or any(flags))
    name = unicodedata.normalize("NFC", printable(name or "").strip())
    mode: Mode = "rehearse" if peek else "write"
    match action:
        case "list":
            manage.list_stories(output)
        case "log":
            manage.log(name, output)
        case "undo":
            manage.undo(name)
        case "drop":
            manage.drop(name, actions["drop"])
        case "forget":
            manage.forget(name)
        case "more":
            _more(name, flags, output, mode)
        case _:
            _update(name, [*dict.fromkeys(map(absolute, new))], flags, output, mode)


def _the_action(
    actions: dict[str, Any], name: str | None, new: Sequence[str], summarizes: bool
) -> str | None:
    """The one action that was asked for, if any. What it would ignore is refused."""
    asked = [action for action, value in actions.items() if value]
    if len(asked) > 1:
        raise click.UsageError(f"--{asked[0]} and --{asked[1]} do not go together.")
    action = asked[0] if asked else None
    if action == "list" and name is not None:
        raise click.UsageError("--list takes no NAME.")
    if action != "list" and not (name or "").strip():
        raise click.UsageError("Give the story's NAME; --list shows the stories.")
    if action and new:
        raise click.UsageError(f"--{action} takes no NEW.")
    if action not in (None, "more") and summarizes:
        raise click.UsageError(f"--{action} takes neither --peek nor a summary's options.")
    return action


def _update(name: str, new: list[str], flags: PipelineFlags, output: Output, mode: Mode) -> None:
    with opened(name, "read") as story:
        settings, parsed = story.settings(), story.files()
    if not settings and not new:
        raise manage.unknown_story(name)
    if not settings and os.path.isfile(name):
        sumfw.warn(f"{name} is taken as the story's name, and is not read")
    sources, options = settings or Settings([], {})
    if not sources and not new:
        raise sumfw.UserError(f"the story {name!r} has no source; name one after it")
    check_output(output.path, *sources, *new)
    added = [source for source in new if source not in sources]
    # Downloads can be slow, so they are made before other runs have to wait.
    harvest = Harvest(flags.pipeline(DEFAULTS | options), parsed)
    harvest.read(added, sources)
    added = [source for source in added if source not in harvest.failed and lasts(source)]

    with opened(name, mode) as story:
        sources, options = story.settings() or Settings([], {})  # Another run may have been here.
        pipeline = flags.pipeline(DEFAULTS | options)
        story.remember(name, Settings([*dict.fromkeys(sources + added)], _options(pipeline)))
        with working("Summarizing"):
            update = updates.update(pipeline, story, harvest)
        output.write(attrs.evolve(update.summary, id=name))
    _report(update, mode)


def _more(name: str, flags: PipelineFlags, output: Output, mode: Mode) -> None:
    with manage.existing(name, mode) as (story, settings):
        with working("Summarizing"):
            update = updates.more(flags.pipeline(DEFAULTS | settings.options), story)
        output.write(attrs.evolve(update.summary, id=name))
    _report(update, mode)


def _options(pipeline: sumfw.Pipeline) -> dict[str, Any]:
    """What differs from the defaults, so that a story gains from better ones in a later release."""
    default = sumfw.Pipeline(DEFAULTS).config
    return {
        key: _anchored(value)
        for key, value in pipeline.config.items()
        if value not in (default.get(key), "") and key != "explain"
    }


def _anchored(spec: Any) -> Any:
    """A component's `model` or `folder`, if it is on disk, must be found again from anywhere."""
    if not isinstance(spec, dict):
        return spec
    on_disk = [key for key in ("model", "folder") if os.path.exists(str(spec.get(key, "")))]
    return spec | {key: absolute(str(spec[key])) for key in on_disk}


def _report(update: updates.Update, mode: Mode) -> None:
    notes = []
    if update.documents:
        fate = "recorded as read" if mode == "write" else "not recorded"
        passed = ", ".join(f"{count:,} {reason}" for reason, count in update.passed_over)
        counted = manage.counted(update.documents, "new document")
        notes.append(f"{counted} ({passed}), {fate}" if passed else f"{counted}, {fate}")
    if mode == "write" and update.documents and not update.summary.sentences:
        notes.append("--undo takes that back")
    if mode == "write" and update.more:
        notes.append("--more shows more")
    if notes:
        say("; ".join(notes))
