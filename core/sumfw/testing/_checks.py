"""The named checks: each kind's own promises, and those that every component makes."""

import pickle
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import attrs

from .._components import create, describe
from .._errors import UserError, collected_warnings, unknown
from ._samples import AWKWARD, ORDINARY, Sample
from ._trials import TRIALS, Promise, Setup, Trial


@attrs.frozen
class Check:
    """One promise of one kind of component. Its `str` is its name."""

    kind: str
    name: str
    promise: str
    _kept_by: Callable[[Any], bool] = attrs.field(repr=False)

    def __call__(self, component: object) -> None:
        """Raise `AssertionError` unless `component`, a name, table or object, keeps the promise."""
        built = create(self.kind, component)
        try:
            with collected_warnings():
                kept = self._kept_by(built)
        except Exception as error:
            raise AssertionError(f"{self.promise} But it raised {error!r}") from error
        if not kept:
            raise AssertionError(f"{self.promise} But that does not hold.")

    def __str__(self) -> str:
        return self.name


def checks(kind: str) -> list[Check]:
    """The checks for a kind of component, such as "ranker"."""
    if kind not in TRIALS:
        raise unknown("kind of component", kind, TRIALS)
    trial = TRIALS[kind]
    own = [
        Check(kind, name, promise.statement, partial(_keeps, trial, [promise], ORDINARY))
        for name, promise in trial.promises.items()
    ]
    common = [
        Check(kind, "no_mutation", "It changes nothing it is handed.", partial(_is_pure, kind)),
        Check(kind, "repeatable", "It gives the same result twice.", partial(_repeats, trial)),
        Check(
            kind, "pickles", "It gives the same result after pickling.", partial(_pickles, trial)
        ),
    ]
    awkward = [
        Check(kind, name, statement, partial(_copes, trial, sample))
        for name, (statement, sample) in AWKWARD.items()
    ]
    return [*own, *common, *awkward]


def _keeps(
    trial: Trial, promises: Iterable[Promise], samples: Iterable[Sample], component: object
) -> bool:
    results = [(trial.run(component, setup), setup) for setup in map(Setup.of, samples)]
    return all(promise.holds(*result) for promise in promises for result in results)


def _copes(trial: Trial, sample: Sample, component: object) -> bool:
    with suppress(*[UserError] if sample.language != "en" else []):
        return _keeps(trial, trial.promises.values(), [sample], component)
    return True


def _results(trial: Trial, component: object) -> str:
    return repr([trial.run(component, setup) for setup in map(Setup.of, ORDINARY)])


def _repeats(trial: Trial, component: object) -> bool:
    return _results(trial, component) == _results(trial, component)


def _pickles(trial: Trial, component: object) -> bool:
    copy = pickle.loads(pickle.dumps(component))
    used = _results(trial, component)
    return _results(trial, copy) == used == _results(trial, pickle.loads(pickle.dumps(component)))


def _is_pure(kind: str, component: object) -> bool:
    def state(setup: Setup) -> str:
        context = setup.context
        sentences = [attrs.astuple(s) for s in (*context.history, *context.new)]
        handed = context.selected, context.candidates, context.screening, setup.summaries
        return repr((sentences, handed, setup.documents, describe(kind, component)))

    setup = Setup.of(ORDINARY[-1])
    before = state(setup)
    TRIALS[kind].run(component, setup)
    return state(setup) == before
