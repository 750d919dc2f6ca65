"""How long a summary may be, and how its length is counted."""

import json
import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from numbers import Integral
from typing import Any, Literal

import attrs

from ._errors import UserError
from ._model import Sentence
from ._text import count_words, first_words

Unit = Literal["words", "sentences", "characters", "tokens"]
Tokenizer = Callable[[str], int]

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?(?<!\.json)")


@attrs.frozen
class Budget:
    """How long a summary may be. Ask `cost` and `left`, so that every unit works."""

    limit: int
    unit: Unit = "words"
    truncate: bool = False
    """Whether the core will fill what a selector leaves, by cutting one more sentence."""
    tokenizer: Tokenizer | None = attrs.field(default=None, kw_only=True, repr=False)
    """For a limit in tokens: what counts them."""
    _counted: dict[str, int] = attrs.field(factory=dict, init=False, repr=False, eq=False)

    @property
    def counts_layout(self) -> bool:
        """Whether line breaks and the like count too, as they do in characters and in tokens."""
        return self.unit in ("characters", "tokens")

    @property
    def capacity(self) -> int:
        """What the costs may add up to. Each includes a line break, which the last line lacks."""
        return self.limit + self._line_break

    @cached_property
    def _line_break(self) -> int:
        """What a line break costs. To some tokenizers it is only white space."""
        return max(0, self.count("a\nb") - self.count("a") - self.count("b"))

    def count(self, text: str) -> int:
        """Return the length of `text` in this unit. In sentences, any text is one."""
        if self.unit == "sentences":
            return 1
        if not self.tokenizer:
            return count_words(text) if self.unit == "words" else len(text)
        if text not in self._counted:
            if not isinstance(tokens := self.tokenizer(text), Integral) or tokens < 0:
                raise UserError(f"a tokenizer must return a count, not {tokens!r:.40}")
            self._counted[text] = int(tokens)
        return self._counted[text]

    def cost(self, sentence: Sentence | str) -> int:
        """Return the room that a sentence takes."""
        if self.unit == "words" and isinstance(sentence, Sentence):
            return sentence.words
        return self.count(str(sentence)) + self._line_break

    def left(self, sentences: Iterable[Sentence | str]) -> int:
        """Return the room that `sentences` leave; negative if they do not fit."""
        return self.capacity - sum(map(self.cost, sentences))

    def cut(self, text: str, room: int) -> str:
        """Return as many of the first words of `text` as fit in `room`."""
        counts = range(1, count_words(text) + 1)
        return first_words(
            text, bisect_right(counts, room, key=lambda n: self.cost(first_words(text, n)))
        )


def load_tokenizer(given: object) -> Tokenizer:
    """Return the counter of a `tokenizer.json` or of a model on the hub; a function is its own."""
    if isinstance(given, str | os.PathLike) and given:
        return _load_named(os.fspath(given))
    if not callable(given):
        raise UserError("--tokens needs --tokenizer: a tokenizer.json, or a model's name")
    return given


@cache
def _load_named(name: str) -> Tokenizer:
    try:
        import tokenizers
    except ImportError as error:
        raise UserError('--tokenizer needs an extra: pip install "sumfw[tokens]"') from error
    path = os.path.join(name, "tokenizer.json") if os.path.isdir(name) else name
    try:
        is_file = os.path.exists(name) or not _HUB_NAME.fullmatch(name)
        load = tokenizers.Tokenizer.from_file if is_file else tokenizers.Tokenizer.from_pretrained
        spec = json.loads(load(path).to_str())
        # Many files ask to cut or pad each text to the model's length, which would spoil the count.
        whole = json.dumps(spec | {"truncation": None, "padding": None})
        tokenizer: Any = tokenizers.Tokenizer.from_str(whole)
        # Version 1 encodes only once compiled, and transformers still requires an earlier one.
        tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
    except Exception as error:  # The library raises a bare Exception.
        raise UserError(f"cannot load the tokenizer {name!r}: {error}") from error

    def count_tokens(text: str) -> int:
        valid = text.encode(errors="replace").decode()
        return len(tokenizer.encode(valid, add_special_tokens=False))

    return count_tokens
