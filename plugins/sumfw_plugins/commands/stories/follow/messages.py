"""What `follow` says beside a summary."""

import json
from collections.abc import Iterator, Sequence

import sumfw
from sumfw.cli import Output, open_output, say
from sumfw.toolkit.text import printable

from ..ledger import Overview, minute
from ..updates import has_news


def closing_line(summary: sumfw.Summary, recorded: bool) -> str:
    """What became of the documents, and of all that the summary does not show."""
    story, notes = summary.diagnostics.get("story", {}), []
    if documents := story.get("documents"):
        off_topic = f" ({story['off_topic']:,} off topic)" if "off_topic" in story else ""
        fate = "recorded as read" if recorded else "not recorded"
        notes.append(f"{counted(documents, 'new document')}{off_topic}, {fate}")
        notes += ["--undo takes that back"] if recorded and not has_news(summary) else []
    held = ", ".join(f"{n:,} {kind.replace('_', ' ')}" for kind, n in summary.held_back.items())
    if held and not summary.reason:  # A reason has said it.
        notes.append(f"held back: {held}")
    edits = summary.diagnostics.get("diff", {}).get("more") or story.get("held_edits")
    is_rest = summary.tally.get("more") or edits or held
    if recorded and is_rest and not (summary.reason and (held or not documents)):
        notes.append("--more shows more")
    return "; ".join(notes)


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
    for key, value in story.options.items():
        yield f"  {key} = {json.dumps(value, ensure_ascii=False)}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
