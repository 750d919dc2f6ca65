"""What `evaluate`, `score` and `train` share."""

from types import SimpleNamespace

import pytest

import sumfw
from sumfw.toolkit.evaluation import create_metrics, needs_references, signature


class Bare:
    def measure(self, summary, task):
        return {}


def test_a_metric_need_declare_nothing():
    assert not needs_references(Bare())
    assert signature(Bare(), "en").endswith(":Bare")


@pytest.mark.parametrize("needs", [True, False])
def test_each_declaration_counts_alone(needs):
    assert needs_references(SimpleNamespace(needs_references=needs)) is needs
    assert signature(SimpleNamespace(signature=str.upper), "fr") == "FR"


def test_an_assignment_goes_to_the_first_metric_or_to_the_one_it_names():
    given = ["metric.package=x", "seed=1", "metric.rouge.stem=false"]
    (be, rouge), others = create_metrics(["be", {"name": "rouge", "alpha": 0.2}], given)
    assert (be.package, rouge.stem, rouge.alpha, others) == ("x", False, 0.2, ["seed=1"])


def test_an_object_takes_no_assignment():
    with pytest.raises(sumfw.UserError, match="set when it is made"):
        create_metrics([Bare()], ["metric.stem=false"])
