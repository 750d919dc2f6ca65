"""The `be` metric."""

from functools import cache, cached_property, lru_cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any, ClassVar

import attrs

import sumfw
from sumfw.toolkit.errors import located
from sumfw.toolkit.text import count_words

from .elements import Element, extract_elements
from .matching import WordNet, compute_recall
from .trees import Tree, Treebank, is_conllu, read_conllu

LINE_WORDS = 2_000
"""The longest line that is parsed; a parser's memory is quadratic in it."""

_load_treebank, _load_wordnet = cache(Treebank), cache(WordNet)


@attrs.frozen
class BasicElements:
    """The recall of Basic Elements: units of one to three words from dependency trees.

    Units match one to one when their lemmas and word classes agree, or one can be transformed
    into the other. With K references the score is ((K - 1) x best + second best) / K.

    The trees come from Stanza or from `conllu`, and a text that is CoNLL-U is used as it stands.

    >>> def tree(*rows):
    ...     row = "{0} {1} {1} {2} _ _ {3} {4} _ _".replace(" ", "\\t")
    ...     return "\\n".join(row.format(i, *r.split()) for i, r in enumerate(rows, 1))
    >>> said = tree("dam NOUN 2 nsubj", "hold VERB 0 root")
    >>> task = sumfw.Task([], references=[tree("dam NOUN 2 nsubj", "burst VERB 0 root")])
    >>> round(BasicElements().measure(said, task)["BE"]["recall"], 2)
    0.33

    Parsing is nearly all of the cost; a reference is parsed once for all systems.

    The scores are not those of the original tool, which has another parser and more
    transformations.

    After Tratz and Hovy, Summarization Evaluation Using Transformed Basic Elements, 2008.
    """

    needs_references: ClassVar[bool] = True

    conllu: str | None = sumfw.option(None, "A CoNLL-U file of every sentence, in place of Stanza.")
    wordnet: str | None = sumfw.option(None, "A WordNet folder, for synonyms and nominalisations.")
    folder: str | None = sumfw.option(None, "Where Stanza's models are; its own folder if unset.")
    package: str = sumfw.option("default", "Which of Stanza's models, such as `default_fast`.")

    def measure(self, summary: str, task: sumfw.Task) -> dict[str, dict[str, float]]:
        if not task.references:
            raise sumfw.UserError("metric 'be' needs `references`")
        language = task.language or "en"
        lexicon = _load_wordnet(self.wordnet) if self.wordnet else None
        with located("metric 'be', the summary"):
            ours = _extract_cached(self, summary, language)
        scores = []
        for number, reference in enumerate(task.references, 1):
            with located(f"metric 'be', reference {number}"):
                theirs = _extract_cached(self, reference, language)
            if not theirs:
                sumfw.warn(f"{task.origin or 'be'}: reference {number} has no Basic Elements")
            scores.append(compute_recall(ours, theirs, lexicon))
        scores.sort()
        best, second = scores[-1], scores[-2 if scores[1:] else -1]
        return {"BE": {"recall": ((len(scores) - 1) * best + second) / len(scores)}}

    def signature(self, language: str | None = None) -> str:
        """Return every setting that can move a score, in a line to print beside it."""
        if self.conllu:
            trees = f"conllu-{_load_treebank(self.conllu).digest}"
        else:
            try:
                trees = f"stanza-{version('stanza')}-{self.package}"
            except PackageNotFoundError:  # Then only texts that are CoNLL-U can be scored.
                trees = "conllu"
        lexicon = _load_wordnet(self.wordnet).digest if self.wordnet else "no"
        return (
            f"be|lang:{language or 'en'}|trees:{trees}|wordnet:{lexicon}|sumfw:{sumfw.__version__}"
        )

    def _parse(self, text: str, language: str) -> list[Tree]:
        if is_conllu(text):
            return read_conllu(text)
        lines = [line for line in text.splitlines() if any(map(str.isalnum, line))]
        if (longest := max(map(count_words, lines), default=0)) > LINE_WORDS:
            raise sumfw.UserError(
                f"a line of {longest:,} words is over the limit of {LINE_WORDS:,};"
                " put each sentence on a line"
            )
        if self.conllu:
            return [tree for line in lines for tree in _load_treebank(self.conllu).find(line)]
        return read_conllu("".join(self._stanza.conllu(lines, language)))

    @cached_property
    def _stanza(self) -> Any:
        spec = {"name": "stanza", "folder": self.folder, "package": self.package}
        return sumfw.create("preprocessor", spec)


@lru_cache(maxsize=256)
def _extract_cached(metric: BasicElements, text: str, language: str) -> tuple[Element, ...]:
    return tuple(e for tree in metric._parse(text, language) for e in extract_elements(tree))
