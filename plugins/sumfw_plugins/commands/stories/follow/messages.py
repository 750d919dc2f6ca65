"""What `follow` says beside a summary."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import sumfw
from sumfw.cli import Output, open_output, say
from sumfw.toolkit.text import printable

from ..ledger import Overview, minute
from ..updates import NO_DOCUMENT, has_news


def closing_line(result: sumfw.Summary | sumfw.Timeline, recorded: bool) -> str:
    """What became of the documents, and of all that the result does not show."""
    summaries, notes = _summaries(result), []
    if not summaries:
        return NO_DOCUMENT
    story = _total(summary.diagnostics.get("story", {}) for summary in summaries)
    if story["documents"]:
        off_topic = f" ({story['off_topic']:,} off topic)" if story["off_topic"] else ""
        fate = "recorded as read" if recorded else "not recorded"
        notes.append(f"{counted(story['documents'], 'new document')}{off_topic}, {fate}")
        notes += (
            ["--undo takes that back"] if recorded and not any(map(has_news, summaries)) else []
        )
    if not (isinstance(result, sumfw.Summary) and result.reason and not story["held_edits"]):
        held = _total(summary.held_back for summary in summaries)
        listed = ", ".join(f"{count:,} {kind.replace('_', ' ')}" for kind, count in held.items())
        notes += [f"held back: {listed}"] if held else []
        if recorded and (held or story["held_edits"] or any(map(_has_more, summaries))):
            notes.append("--more shows more")
    if story["stories"]:
        notes.append(f"these look like {story['stories']} stories, and --digest tells each")
    return "; ".join(notes)


def undone_line(result: sumfw.Summary | sumfw.Timeline) -> str:
    summaries = _summaries(result)
    documents = sum(summary.diagnostics["story"]["documents"] for summary in summaries)
    unread = f", so {counted(documents, 'document')} will be new again" if documents else ""
    return f"took back the update of {summaries[0].id}{unread}"


def _summaries(result: sumfw.Summary | sumfw.Timeline) -> Sequence[sumfw.Summary]:
    return result.summaries if isinstance(result, sumfw.Timeline) else [result]


def _total(counts: Iterable[Mapping[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter())


def _has_more(summary: sumfw.Summary) -> bool:
    return bool(summary.tally.get("more") or summary.diagnostics.get("diff", {}).get("more"))


def list_stories(stories: Sequence[Overview], output: Output) -> None:
    if output.format not in ("text", "json"):
        raise sumfw.UserError("--list writes text or json")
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
    for each in story.failing:
        yield f"  failing since {minute(each['since'])}: {each['cause']}"
    for key, value in story.options.items():
        yield f"  {key} = {json.dumps(value, ensure_ascii=False)}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
