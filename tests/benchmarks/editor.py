"""Measure the selector `editor`.

    editor.py                          an oracle's picks, and the cost of preparing a request
    editor.py record REQUESTS          write the requests for a fixed sample of tasks
    editor.py replay REQUESTS REPLIES  score a model's replies, each named as its request is

It needs ../shared/bench, and for TAC the task file that SUMFW_TAC names. The requests hold licensed
text, so keep them outside the repository.
"""

import logging
import os
import sys
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from harness import CORPORA, report
from scipy.optimize import LinearConstraint, milp

import sumfw
from sumfw.toolkit.text import count_words
from sumfw_plugins.evaluation.statistics import bootstrap
from sumfw_plugins.selectors.editor.prompt import Reply, read_picks
from sumfw_plugins.selectors.editor.server import Exchange

sys.path.append(str(Path(__file__).parents[1]))
from helpers.chat import Chat, candidates_in

STREAM, TAC = "stream", "TAC"
PREPROCESSORS = {STREAM: "lines", TAC: "rules"}
# Every second task and every fifth, from the second on. The prompt was written with others in view.
SAMPLED = {STREAM: 2, TAC: 5}


def read_sets():
    paths = {STREAM: CORPORA.with_name("bench") / "stream.jsonl", TAC: os.environ.get("SUMFW_TAC")}
    return {name: [*sumfw.read_tasks(path)] for name, path in paths.items() if path}


def make_pipeline(name, chat=None):
    """Return the default pipeline for a set of tasks; with `chat`, the editor's."""
    selector = chat and {"name": "editor", "model": "any", "url": chat.url}
    return sumfw.Pipeline(preprocessor=PREPROCESSORS[name], selector=selector)


def score(name, task, text):
    if name == STREAM:
        return sumfw.create("metric", "facts").measure(text, task)["facts"]
    metric = sumfw.create("metric", {"name": "rouge", "measures": ["ROUGE-2"]})
    return {"ROUGE-2": metric.measure(text, task)["ROUGE-2"]["recall"]}


def pick_best(task, candidates):
    """Return the numbers of the candidates that tell the most new facts within the limit."""
    facts_of = {" ".join(text.split()): facts for text, facts in task.facts.items()}
    weights = {fact: weight for facts in facts_of.values() for fact, weight in facts.items()}
    texts = candidates.values()
    holds = np.array([[fact in facts_of.get(text, ()) for text in texts] for fact in weights], int)
    # One binary variable for each candidate, and then one for each fact.
    told_if_held = LinearConstraint(np.hstack([holds, -np.eye(len(weights))]), lb=0)
    within_limit = LinearConstraint([*map(count_words, texts), *[0] * len(weights)], ub=task.words)
    costs = [0] * len(texts) + [-weight for weight in weights.values()]
    best = milp(costs, constraints=[told_if_held, within_limit], integrality=1, bounds=(0, 1))
    return [number for number, taken in zip(candidates, best.x, strict=False) if taken > 0.5]


def measure_oracle(chat):
    told, pipeline = [], make_pipeline(STREAM, chat)
    for task in read_sets()[STREAM]:
        chat.answer = lambda request, task=task: pick_best(task, request.candidates)
        told.append(score(STREAM, task, pipeline.run(task).text)["told"])
    words = np.mean([len(request.prompt.split()) for request in chat.requests])
    report("editor: new facts told by an oracle", np.mean(told), f"{words:.0f} words", at_least=0.7)


def measure_cost(chat):
    """Compare the CPU time of whole runs, in which the editor's server answers at no cost."""

    def time_run(pipeline, task):
        started = time.process_time()
        pipeline.run(task)
        return time.process_time() - started

    with patch.object(Exchange, "ask", return_value=Reply([1], {})):
        for name, tasks in read_sets().items():
            pipelines = make_pipeline(name, chat), make_pipeline(name)
            times = [
                [min(time_run(pipeline, task) for _ in range(2)) for pipeline in pipelines]
                for task in tasks[:: SAMPLED[name]]
            ]
            editor, default = np.mean(times, axis=0)
            detail = f"{editor * 1000:.0f} ms"
            report(f"editor, {name}: time / the default's", editor / default, detail, at_most=2)


def list_sample():
    """Return each sampled task with the name of its set, by the name of its request's file."""
    sample = [(name, task) for name, own in read_sets().items() for task in own[1 :: SAMPLED[name]]]
    return {f"{number:02}.txt": each for number, each in enumerate(sample, 1)}


def record(chat, requests):
    requests.mkdir(parents=True, exist_ok=True)
    for file, (name, task) in list_sample().items():
        make_pipeline(name, chat).run(task)
        messages = chat.requests.pop().body["messages"]
        text = "\n\n".join(f"=== {each['role']} ===\n{each['content']}" for each in messages)
        (requests / file).write_text(f"{text}\n", "utf-8")


def take_picks(request, reply, limit):
    """Return the summary that a reply gives from its recorded request, whatever today's is."""
    candidates, lines = candidates_in(request.read_text("utf-8")), []
    for number in read_picks(reply.read_text("utf-8"), len(candidates)):
        if count_words(" ".join([*lines, candidates[number]])) <= limit:
            lines.append(candidates[number])
    return "\n".join(lines)


def replay(requests, replies):
    pairs = {}
    for file, (name, task) in list_sample().items():
        if not (replies / file).exists():
            print(f"{file} has no reply, and is left out", file=sys.stderr)
            continue
        edited = score(name, task, take_picks(requests / file, replies / file, task.words))
        default = score(name, task, make_pipeline(name).run(task).text)
        for measure in default:
            pairs.setdefault(f"{name}: {measure}", []).append((default[measure], edited[measure]))
    print("| | Tasks | The default | The editor | Difference, 95% interval |")
    print("|---|---:|---:|---:|---:|")
    for row, scores in pairs.items():
        default, edited = np.mean(scores, axis=0)
        (low,), (high,), _ = bootstrap(np.diff(scores))
        difference = f"{edited - default:+.3f} ({low:+.3f} to {high:+.3f})"
        print(f"| {row} | {len(scores)} | {default:.3f} | {edited:.3f} | {difference} |")


if __name__ == "__main__":
    logging.disable()
    with Chat() as stand_in:
        match sys.argv[1:]:
            case []:
                measure_oracle(stand_in)
                measure_cost(stand_in)
            case ["record", requests]:
                record(stand_in, Path(requests))
            case ["replay", requests, replies]:
                replay(Path(requests), Path(replies))
            case _:
                sys.exit(__doc__)
