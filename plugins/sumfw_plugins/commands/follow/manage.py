"""List stories, show their past, and take things back."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import sumfw
from sumfw.cli import Output, open_output, say
from sumfw.toolkit.errors import unknown
from sumfw.toolkit.text import printable

from .database import Mode, path_of
from .story import Overview, Settings, Story, minute, opened, overviews


def list_stories(output: Output) -> None:
    if output.format not in ("text", "json"):
        raise sumfw.UserError("--list writes text or json")
    stories = overviews()
    with open_output(output.path) as out:
        if output.format == "json":
            print(json.dumps([story._asdict() for story in stories], indent=2), file=out)
        else:
            out.writelines(f"{printable(line)}\n" for story in stories for line in _lines(story))
    if not stories:
        say("no stories yet; start one with `sumfw follow NAME SOURCE...`")


def _lines(story: Overview) -> Iterator[str]:
    last = f", the last on {minute(story.updated)}" if story.updated else ""
    documents, updates = counted(story.documents, "document"), counted(story.updates, "update")
    yield f"{story.name}: {documents} in {updates}{last}"
    yield from (f"  {source}" for source in story.sources)
    for key, value in story.options.items():
        yield f"  {key} = {json.dumps(value, ensure_ascii=False)}"


def log(name: str, output: Output) -> None:
    with existing(name, "read") as (story, _):
        summaries = tuple(map(story.summary, story.updates()))
    output.write(sumfw.Timeline(name, summaries))
    if not summaries:
        say("no updates yet")


def undo(name: str) -> None:
    with existing(name, "write") as (story, _):
        if not story.updates():
            raise sumfw.UserError(f"the story {name!r} has no update to undo")
        last = story.updates()[-1]
        time, documents = story.summary(last).id, story.documents(last)
        story.undo(last)
    unread = f", so {counted(len(documents), 'document')} will be new again" if documents else ""
    say(f"took back the update of {time}{unread}")


def drop(name: str, sources: Sequence[str]) -> None:
    with existing(name, "write") as (story, settings):
        dropped = [each if each in settings.sources else os.path.abspath(each) for each in sources]
        for given, source in zip(sources, dropped, strict=True):
            if source not in settings.sources:
                raise unknown("source", given, settings.sources)
        kept = [source for source in settings.sources if source not in dropped]
        story.remember(name, settings._replace(sources=kept))
    say(f"dropped {', '.join(dropped)}; what was read stays read")


def forget(name: str) -> None:
    with existing(name, "rehearse"):  # This waits for any run that is under way.
        pass
    path_of(name).unlink(missing_ok=True)
    say(f"forgot the story {name!r}")


@contextmanager
def existing(name: str, mode: Mode) -> Iterator[tuple[Story, Settings]]:
    """Open a story without starting it."""
    with opened(name, mode if path_of(name).exists() else "read") as story:
        if not (settings := story.settings()):
            raise unknown_story(name)
        yield story, settings


def unknown_story(name: str) -> sumfw.UserError:
    error = unknown("story", name, [story.name for story in overviews()])
    return sumfw.UserError(f"{error}; to start it, name its sources: sumfw follow NAME SOURCE...")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
