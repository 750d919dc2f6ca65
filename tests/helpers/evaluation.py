"""Small task files for `sumfw evaluate`."""

import json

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
