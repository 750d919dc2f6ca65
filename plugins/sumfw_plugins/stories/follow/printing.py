"""What `sumfw follow` writes beside a result: the list of stories, and its closing line."""

import json
from collections import Counter
from collections.abc import Sequence

import sumfw
from sumfw import Mark
from sumfw.cli import Output, open_output, say
from sumfw.toolkit.display import counted, file_name, tallied
from sumfw.toolkit.results import StorySummary
from sumfw.toolkit.text import printable
from sumfw.toolkit.types import Result

from ..storage.updates import MOST_COUNTED
from ..updating.update import NO_DOCUMENT
from .listing import find_stories, format_story

# Any other mark in a tally is that of an edit, and edits are counted apart.
_HELD_BACK = (Mark.RETOLD, Mark.OUTDATED, Mark.OFF_TOPIC, Mark.MUTED, Mark.FILTERED)


def write_stories(output: Output) -> None:
    if output.format not in ("text", "json"):
        raise sumfw.UserError("--list writes text or json")
    stories = find_stories(file_name if output.path else str)  # A file may be published.
    with open_output(output.path) as out:
        if output.format == "json":
            print(json.dumps([story._asdict() for story in stories], indent=2), file=out)
        else:
            out.writelines(f"{printable(line)}\n" for s in stories for line in format_story(s))
    if not stories:
        say("no stories yet; start one with `sumfw follow NAME SOURCE...`")


def make_closing_line(result: Result, recorded: bool, waiting: int = 0) -> str:
    """Return what was recorded, what was held back, and how many sentences are `waiting`."""
    summaries, notes = [*map(StorySummary.of, result.summaries)], []
    if isinstance(result, sumfw.Timeline) and not summaries:
        stories = " and ".join(tallied(result.passed_over))
        notes.append(f"no story to show: {stories}" if stories else NO_DOCUMENT)
    if any(summary.counts.documents for summary in summaries):
        notes.append(_describe_recording(summaries, recorded))
    if not (isinstance(result, StorySummary) and result.reason):  # A reason gives these counts.
        tally: Counter[str] = sum((Counter(summary.tally) for summary in summaries), Counter())
        held = tallied({mark: tally[mark] for mark in _HELD_BACK if tally[mark]})
        if edits := sum(summary.counts.held_edits for summary in summaries):
            held.append(counted(edits, "edit"))
        notes += [f"held back: {', '.join(held)}"] if held else []
    if waiting > MOST_COUNTED:
        notes.append(f"over {MOST_COUNTED:,} sentences wait for --more")
    elif waiting:
        verb = "wait" if waiting > 1 else "waits"
        notes.append(f"{counted(waiting, 'sentence')} {verb} for --more")
    if mixed := sum(summary.counts.stories for summary in summaries):
        notes.append(f"these look like {mixed} stories, and --digest tells each")
    return "; ".join(notes)


def describe_undoing(result: Result) -> str:
    summaries = [*map(StorySummary.of, result.summaries)]
    documents = sum(summary.counts.documents for summary in summaries)
    effect = f", so {counted(documents, 'document')} will be new again" if documents else ""
    return f"took back the update of {summaries[0].id}{effect}"


def _describe_recording(summaries: Sequence[StorySummary], recorded: bool) -> str:
    counts = [summary.counts for summary in summaries]
    edited, off_topic = sum(c.edited for c in counts), sum(c.off_topic for c in counts)
    kinds = {"new": sum(c.documents for c in counts) - edited, "edited": edited}
    documents = " and ".join(counted(n, f"{kind} document") for kind, n in kinds.items() if n)
    documents += f" ({off_topic:,} off topic)" if off_topic else ""
    if not recorded:
        return f"{documents}, not recorded"
    if any(each.read for each in counts):
        return f"{documents}, recorded as read"
    told = sum(len(summary.sentences) + len(summary.removed or ()) for summary in summaries)
    sentences = counted(told, "sentence") if told else "nothing"
    return f"{documents} stored, {sentences} recorded as told"
