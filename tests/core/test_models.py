"""Downloads are real, into a scratch cache, and so each load is a process of its own."""

import os
import subprocess
import sys

import pytest

from support import STORY

pytestmark = pytest.mark.extras


@pytest.mark.parametrize(
    ("flags", "last_file"),
    [
        (["--similarity", "embedding"], "1_Pooling/config.json"),
        (["--judge", "nli"], "tokenizer.json"),  # Without it the library loads, and talks nonsense.
    ],
)
def test_an_interrupted_download_is_resumed(tmp_path, flags, last_file):
    def run(**variables):
        first, second = sorted(STORY.iterdir())[:2]
        command = [sys.executable, "-m", "sumfw", "run", second, "--read", first, *flags]
        environment = {**os.environ, "HF_HUB_CACHE": str(tmp_path), **variables}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    whole = run()
    (snapshot,) = tmp_path.glob("models--*/snapshots/*")
    weights = (snapshot / "model.safetensors").stat()
    for lost in [snapshot / last_file, *snapshot.glob("spm.model")]:
        lost.resolve().unlink()
        lost.unlink(missing_ok=True)

    stranded = run(HF_HUB_OFFLINE="1")
    assert (stranded.returncode, stranded.stdout) == (2, "")
    resumed = run()
    assert (resumed.returncode, resumed.stdout) == (0, whole.stdout)
    assert "downloading" in resumed.stderr
    assert (snapshot / "model.safetensors").stat().st_mtime == weights.st_mtime
    offline = run(HF_HUB_OFFLINE="1")
    assert (offline.stdout, "downloading" in offline.stderr) == (whole.stdout, False)
