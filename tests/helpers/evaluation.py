"""Small task files for `sumfw evaluate`."""

import json
import os

import attrs

from support import cli

TEXT = "The dam held all night. Crews closed the old road. Schools open on Monday."
REFERENCES = ["Crews closed the old road.", "The old road is closed.", "Crews closed a road."]


def write(path, *records):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)


def task(id, **fields):
    return {"id": id, "words": 5, "documents": [{"text": TEXT}], "references": REFERENCES, **fields}


def report(*arguments):
    result = cli("evaluate", *arguments, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@attrs.define
class Modelled:
    """A ranker, scorer and metric that keeps a model, and notes each build and load in `log`."""

    log: str
    role: str
    _model: object = attrs.field(default=None, init=False)

    def __attrs_post_init__(self):
        self._note("built")

    def _note(self, event):
        with open(self.log, "a", encoding="utf-8") as file:
            file.write(f"{event} {self.role} {os.getpid()}\n")

    def _length(self, text):
        if self._model is None:
            self._note("loaded")
            self._model = len
        return self._model(text)

    def rank(self, context):
        return [self._length(sentence.text) for sentence in context.candidates]

    def score(self, context, summaries):
        return [sum(self._length(sentence.text) for sentence in each) for each in summaries]

    def measure(self, summary, task):
        return {"length": {"characters": self._length(summary)}}
