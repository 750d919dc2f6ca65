"""What the rewriters gain in ROUGE-2 recall on the English corpora, and what they cost in time."""

import time
from statistics import fmean, stdev

from harness import CORPORA, report

import sumfw

TASKS = [
    CORPORA.with_name("bench") / "updates.jsonl",
    CORPORA / "multiling-en.jsonl",
    CORPORA / "multiling-en-update.jsonl",
]
SYSTEMS = {"default": {}, "trim": {"rewriters": ["trim"]}, "brief": "brief"}
LIMITS = 50, 100, 175, 250  # At one limit, a cut changes too few summaries to measure.


def measured(tasks):
    """Each system's recalls and processor time. They take turns, so a busy machine is fair."""
    pipelines = {
        name: [sumfw.Pipeline(config, words=limit) for limit in LIMITS]
        for name, config in SYSTEMS.items()
    }
    recalls, seconds = {name: [] for name in SYSTEMS}, dict.fromkeys(SYSTEMS, 0.0)
    for task in tasks:
        pipelines["brief"][0].run(task)  # Fills the caches, so that no system pays for that.
        for name, own in pipelines.items():
            started = time.process_time()
            summaries = [pipeline.run(task) for pipeline in own]
            seconds[name] += time.process_time() - started
            scores = [sumfw.rouge(each, task.references, measures="ROUGE-2") for each in summaries]
            recalls[name].append(fmean(each["ROUGE-2"]["recall"] for each in scores))
    return recalls, seconds


if __name__ == "__main__":
    for path in TASKS:
        recalls, seconds = measured(sumfw.read_tasks(path))
        for name in "trim", "brief":
            gains = [a - b for a, b in zip(recalls[name], recalls["default"], strict=True)]
            error = stdev(gains) / len(gains) ** 0.5
            detail = f"± {error:.4f}; {fmean(recalls['default']):.4f} by default"
            report(f"ROUGE-2 gain of {name}, {path.stem}", fmean(gains), detail)
        ratio = seconds["brief"] / seconds["default"]
        detail = f"{seconds['default']:.2f} s by default"
        report(f"Time of brief over the default, {path.stem}", ratio, detail, at_most=1.5)
