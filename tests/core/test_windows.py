import json
import os
import sys
from types import SimpleNamespace

import click
import pytest

from sumfw.cli import _main


@pytest.mark.parametrize("query", [["--query", "dam*"], ["--query=dam*"]])
def test_wildcards_are_expanded_in_files_and_not_in_a_query(query, tmp_path, monkeypatch, capsys):
    for name in ("dam1.txt", "dam2.txt"):
        (tmp_path / name).write_text(f"The dam in {name[:4]} held all night.")
    monkeypatch.chdir(tmp_path)
    for module in (_main, click.core):
        monkeypatch.setattr(module, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["sumfw", "run", "*.txt", *query, "--format", "json"])
    _main.main(standalone_mode=False)
    summary = json.loads(capsys.readouterr().out)
    assert summary["pipeline"]["query"] == "dam*"
    assert summary["sources"][0]["id"] in ("dam1.txt", "dam2.txt")
