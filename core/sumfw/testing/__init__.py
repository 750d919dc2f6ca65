"""Conformance checks: one named check for each promise that a kind of component makes.

@pytest.mark.parametrize("check", sumfw.testing.checks("ranker"), ids=str)
def test_conforms(check):
    check(MyRanker())
"""

from ._checks import Check, checks

__all__ = ["Check", "checks"]
