"""`diff` on 30 real edits of policies beside `git diff`, and its time on large versions."""

import io
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path

from harness import records, report

import sumfw


def words_in(markdown):
    """Those that a reader sees: not the front matter, nor the targets of links."""
    text = re.sub(r"(?s)\A---\n.*?\n---\n", "", markdown)
    return set(re.findall(r"[^\W_]+", re.sub(r"\]\([^)]*\)|<[^<>]*>", " ", text).lower()))


def real_edits(folder):
    differing = found = ours = lines = 0
    old, new = Path(folder, "old.md"), Path(folder, "new.md")
    for record in records("versions-site-policy.jsonl"):
        old.write_text(record["before"], "utf-8")
        new.write_text(record["after"], "utf-8")
        sumfw.create("writer", "text").write(sumfw.diff(old, new), out := io.StringIO())
        text = out.getvalue().replace(folder, "")
        odd = words_in(record["before"]) ^ words_in(record["after"])
        differing += len(odd)
        found += len(odd.intersection(re.findall(r"[^\W_]+", text.lower())))
        git = subprocess.run(
            ["git", "diff", "--no-index", old, new], capture_output=True, text=True
        )
        ours, lines = ours + len(text.split()), lines + len(git.stdout.split())
    detail = f"{found} of {differing}"
    report("diff: differing words in the report, %", 100 * found / differing, detail, at_least=99)
    report("diff: length, times git diff's", ours / lines, f"{ours:,} words against {lines:,}")


def called_minor():
    """Edits of one sentence, which people's labels tell from mere rewordings."""
    pipeline = sumfw.Pipeline()
    for name in ("vitaminc", "iterater"):
        real = [each for each in records(f"pairs-{name}.jsonl") if each["label"] != "retold"]
        found = (sumfw.diff(each["read"], each["new"], config=pipeline) for each in real)
        hidden = sum(all(pick.mark for pick in (*each.sentences, *each.removed)) for each in found)
        report(f"diff: real edits called minor, {name}", hidden, f"of {len(real):,}", at_most=0)


def versions(words):
    """Stories under headings; in the second version, one paragraph in ten has an edit."""
    text = "\n\n".join(f"## {each['id']}\n\n{each['text']}" for each in records("stories.jsonl"))
    end = [word.end() for word in re.finditer(r"\S+", text)][words]
    old, new, chance = text[:end].split("\n\n"), [], random.Random(0)
    for paragraph in old:
        edits = [[], [paragraph.replace(" the ", " no ", 1)], [paragraph, f"Add {len(new)} more."]]
        new += chance.choice(edits) if chance.random() < 0.1 else [paragraph]
    markdown = sumfw.create("reader", "md")
    sources = (sumfw.Source("a.md", "\n\n".join(each).encode(), "md") for each in (old, new))
    return [markdown.read(source)[0] for source in sources]


def processor_seconds(*works):
    """The best of five turns of each."""

    def once(work):
        started = time.process_time()
        work()
        return time.process_time() - started

    return map(min, zip(*([once(work) for work in works] for _ in range(5)), strict=True))


def scale():
    small, large = versions(50_000), versions(500_000)
    analysis, short, long = processor_seconds(
        lambda: sumfw.Pipeline().analyse(small),
        lambda: sumfw.diff(*small),
        lambda: sumfw.diff(*large),
    )
    detail = f"{short:.2f} s against {analysis:.2f} s"
    report("diff of 50,000 words: times their analysis", short / analysis, detail, at_most=3)
    report("diff of 500,000 words: times 50,000", long / short, f"{long:.1f} s", at_most=15)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        real_edits(folder)
    called_minor()
    scale()
