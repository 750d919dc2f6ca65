import pytest

import sumfw
import sumfw.testing


@pytest.mark.parametrize("check", sumfw.testing.checks("ranker"), ids=str)
def test_conforms(check):
    check("burst")


def test_a_sudden_term_beats_one_that_was_always_frequent():
    read = "The river is high. The river keeps rising. The river is brown."
    new = "The river is wide. The river is cold. The bridge has fallen. The bridge was old."
    summary = sumfw.summarize(new, read=read, ranker="burst", selector="top", sentences=1)
    assert "bridge" in summary.text
