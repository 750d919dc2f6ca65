"""Print the tables of docs/quality.md: `sumfw evaluate` on each corpus, side by side."""

import json
import subprocess
import tempfile
from pathlib import Path

import peers
from harness import CORPORA, SUMFW

import sumfw

ENGLISH = ["multiling-en", "multiling-en-update", "squality-query"]
LANGUAGES = ["fr", "cs", "el", "ar", "he", "hi"]
MIXES = {
    "marginrank + updatesum": 'selector = "updatesum"',
    "marginrank + mmr": 'selector = "mmr"',
    "marginrank + genetic": 'selector = "genetic"',
    "lexrank + top": 'ranker = "lexrank"\nselector = "top"',
}
PRESETS = (
    "marginrank-s marginrank-i manifoldrank pnr2 smmr relevance relevance-05 relevance-03 lead"
)
PEERS = {
    "sumy LexRank": lambda task, sentences: "\n".join(peers.ranked_by_sumy(sentences)),
    "lede": lambda task, _: peers.summary_by_lede([d.text for d in task.documents], task.words),
}


def peer_run(name, corpus, folder):
    pipeline, path = sumfw.Pipeline(), folder / f"{name}.jsonl"
    with path.open("w") as file:
        for task in sumfw.read_tasks(CORPORA / f"{corpus}.jsonl"):
            sentences = [sentence.text for sentence in pipeline.analyse(task.documents)]
            print(json.dumps({"id": task.id, "text": PEERS[name](task, sentences)}), file=file)
    return f"--summaries={path}"


def evaluate(corpus, *systems):
    command = [SUMFW, "evaluate", CORPORA / f"{corpus}.jsonl", "--config=default", *systems]
    command += [
        "--truncate",
        "--format=json",
        "--jobs=-1",
        "--set=metric.measures=['ROUGE-1','ROUGE-2']",
    ]
    found = json.loads(subprocess.check_output(command))
    return {row["name"]: row for row in found["systems"] + found["baselines"]}


def cells(row):
    """ROUGE-1; then ROUGE-2 with its interval, and a mark if it differs from the default's."""
    one, two = (row["means"][name]["recall"] for name in ("ROUGE-1", "ROUGE-2"))
    interval = "{low:.3f}-{high:.3f}".format(**row["intervals"]["ROUGE-2"]["recall"])
    mark = "†" * (row.get("p_values", {}).get("ROUGE-2", {}).get("recall", 1) < 0.05)
    return f"{one:.3f} / {two:.3f}{mark} ({interval})".replace("0.", ".")


def table(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(row), "|")
    print(flush=True)


def methods(folder):
    systems = [f"--config={preset}" for preset in PRESETS.split()]
    for name, config in MIXES.items():
        (folder / f"{name}.toml").write_text(config)
        systems.append(f"--config={folder / name}.toml")
    columns = [
        evaluate(corpus, *(peer_run(name, corpus, folder) for name in PEERS), *systems)
        for corpus in ENGLISH
    ]
    rows = [[name, *(cells(c[name]) if name in c else "" for c in columns)] for name in columns[0]]
    table(["System", *ENGLISH], rows)


def languages():
    found = {code: evaluate(f"multiling-{code}", "--config=lead") for code in LANGUAGES}
    names = list(found["en"])
    table(["Language", *names], [[c, *(cells(found[c][name]) for name in names)] for c in found])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        methods(Path(folder))
    languages()
