"""What the rewriters gain in ROUGE-2 recall on the English corpora, and what they cost in time."""

import time
from statistics import fmean, stdev

from harness import CORPORA, report

import sumfw

ENGLISH = ["multiling-en", "multiling-en-update", "squality-query"]
SYSTEMS = {"default": {}, "trim": {"rewriters": ["trim"]}, "brief": "brief"}


def measured(tasks):
    """Each system's recalls and processor time. They take turns, so a busy machine is fair."""
    pipelines = {name: sumfw.Pipeline(config) for name, config in SYSTEMS.items()}
    recalls, seconds = {name: [] for name in SYSTEMS}, dict.fromkeys(SYSTEMS, 0.0)
    for task in tasks:
        pipelines["brief"].run(task)  # So that no system pays for meeting the words first.
        for name, pipeline in pipelines.items():
            started = time.process_time()
            summary = pipeline.run(task)
            seconds[name] += time.process_time() - started
            recalls[name].append(sumfw.rouge(summary.text, task.references)["ROUGE-2"]["recall"])
    return recalls, seconds


if __name__ == "__main__":
    for corpus in ENGLISH:
        recalls, seconds = measured(sumfw.read_tasks(CORPORA / f"{corpus}.jsonl"))
        gains = [a - b for a, b in zip(recalls["trim"], recalls["default"], strict=True)]
        means = ", ".join(f"{name} {fmean(own):.4f}" for name, own in recalls.items())
        error = stdev(gains) / len(gains) ** 0.5
        report(f"ROUGE-2 gain of trim, {corpus}", fmean(gains), f"± {error:.4f}; {means}")
        ratio = seconds["brief"] / seconds["default"]
        detail = f"{seconds['default']:.2f} s by default"
        report(f"Time of brief over the default, {corpus}", ratio, detail, at_most=1.5)
