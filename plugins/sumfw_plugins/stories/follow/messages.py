"""What `follow` says beside a summary."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import sumfw
from sumfw.cli import Output, open_output, say
from sumfw.toolkit.display import counted, file_name, tallied
from sumfw.toolkit.text import printable
from sumfw.toolkit.types import Result

from ..ledger import Overview, minute
from ..updates import NO_DOCUMENT, counts_of


def closing_line(result: Result, recorded: bool) -> str:
    """What became of the documents, and of all that the result does not show."""
    if not (summaries := result.summaries):
        return NO_DOCUMENT
    story, notes = _total(map(counts_of, summaries)), []
    if story["documents"]:
        notes.append(f"{_documents(story)}, {'recorded as read' if recorded else 'not recorded'}")
        if recorded and not any(summary.has_news for summary in summaries):
            notes.append("--undo takes that back")
    if not (isinstance(result, sumfw.Summary) and result.reason):  # A reason gives these counts.
        held = _total(summary.held_back for summary in summaries)
        del held["minor"]  # They are among the edits.
        listed = tallied(held)
        listed += [counted(story["held_edits"], "edit")] if story["held_edits"] else []
        notes += [f"held back: {', '.join(listed)}"] if listed else []
        if recorded and (listed or any(map(_has_more, summaries))):
            notes.append("--more shows more")
    if story["stories"]:
        notes.append(f"these look like {story['stories']} stories, and --digest tells each")
    return "; ".join(notes)


def _documents(story: Counter[str]) -> str:
    kinds = {"new": story["documents"] - story["edited"], "edited": story["edited"]}
    told = " and ".join(
        counted(count, f"{kind} document") for kind, count in kinds.items() if count
    )
    return f"{told} ({story['off_topic']:,} off topic)" if story["off_topic"] else told


def undone_line(result: Result) -> str:
    summaries = result.summaries
    documents = sum(counts_of(summary)["documents"] for summary in summaries)
    unread = f", so {counted(documents, 'document')} will be new again" if documents else ""
    return f"took back the update of {summaries[0].id}{unread}"


def _total(counts: Iterable[Mapping[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter())


def _has_more(summary: sumfw.Summary) -> bool:
    return bool(summary.tally.get("more") or summary.diagnostics.get("diff", {}).get("more"))


def list_stories(stories: Sequence[Overview], output: Output) -> None:
    if output.format not in ("text", "json"):
        raise sumfw.UserError("--list writes text or json")
    if output.path:  # A file may be published, so it gets no folder's name.
        stories = [*map(_without_folders, stories)]
    with open_output(output.path) as out:
        if output.format == "json":
            print(json.dumps([story._asdict() for story in stories], indent=2), file=out)
        else:
            out.writelines(f"{printable(line)}\n" for story in stories for line in _lines(story))
    if not stories:
        say("no stories yet; start one with `sumfw follow NAME SOURCE...`")


def _without_folders(story: Overview) -> Overview:
    def failure(each: Mapping[str, str]) -> dict[str, str]:
        cause = each["cause"].replace(each["location"], file_name(each["location"]))
        return {key: file_name(text) for key, text in each.items()} | {"cause": cause}

    sources, failing = map(file_name, story.sources), map(failure, story.failing)
    return story._replace(sources=[*sources], failing=[*failing])


def _lines(story: Overview) -> Iterator[str]:
    last = f", the last on {minute(story.updated)}" if story.updated else ""
    documents, updates = counted(story.documents, "document"), counted(story.updates, "update")
    yield f"{story.name}: {documents} in {updates}{last}"
    yield from (f"  {source}" for source in story.sources)
    for each in story.failing:
        yield f"  failing since {minute(each['since'])}: {each['cause']}"
    for key, value in story.options.items():
        yield f"  {key} = {json.dumps(value, ensure_ascii=False)}"
