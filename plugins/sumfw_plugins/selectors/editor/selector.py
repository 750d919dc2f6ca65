"""The `editor` selector: make a shortlist, ask the model, and take its picks."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import ClassVar, cast

import attrs

import sumfw
from sumfw import Budget, Context, Ranker, Scorer, Selection, Sentence
from sumfw.toolkit.writing import keep_secret, write_file

from .prompt import Messages, Reply, read_picks, read_usage, write_messages

OLLAMA = "http://localhost:11434/v1"


@attrs.frozen
class Editor:
    """Let a language model pick sentence numbers from a shortlist, so no word can be invented.

    `coverage` makes the shortlist, with any ranker. The model is shown it, the query as it was
    typed, and a digest of what was read. Its picks are taken in order while they fit. A key for
    the server comes from SUMFW_EDITOR_KEY alone.

    With no query, no request is made when all that is new fits:

    >>> sumfw.summarize("The dam held.", selector=Editor("qwen3")).text
    'The dam held.'

    It costs one run of `coverage` and one request, whose size does not grow with the input. It
    needs the extra `llm`.
    """

    reads_query: ClassVar[bool] = True

    # The environment is read at each use, and not copied into these options. A story remembers
    # its options, and would send tomorrow's key to the server that was named today.
    model: str | None = sumfw.option(None, "The model's name; else SUMFW_EDITOR_MODEL.")
    url: str | None = sumfw.option(
        None, "An OpenAI-compatible API, ending in /v1; else SUMFW_EDITOR_URL, or a local Ollama."
    )
    shortlist: int = sumfw.option(2000, "How many words are offered to the model.", minimum=1)
    cache: str | None = sumfw.option(None, "A folder of replies. A hit needs no server.")
    fallback: bool = sumfw.option(False, "If the server fails, warn and use `coverage`.")
    timeout: float = sumfw.option(300.0, "Seconds to wait for a reply.", minimum=0.1, maximum=86400)
    concurrency: int = sumfw.option(
        4, "How many stories of a digest to ask for at once.", minimum=1
    )

    def __attrs_post_init__(self) -> None:
        self._read_settings()  # A fault in the settings must show before any work is done.
        if not find_spec("openai"):
            raise sumfw.UserError('it needs the package openai: pip install "sumfw[llm]"')

    def select(
        self, context: Context, budget: Budget, ranker: Ranker, scorer: Scorer
    ) -> Sequence[Sentence]:
        _, model, _ = self._read_settings()
        context.report("selector", model=model)
        offered = _exclude_too_long(context, budget)
        fitting = _free_from_earlier(offered).fill(budget, offered.eligible)
        all_fits = not offered.choose(*fitting).eligible
        if not offered.eligible or (all_fits and not context.request):
            return Selection(fitting)
        if not (shortlist := self._make_shortlist(offered, ranker, scorer)):
            raise sumfw.UserError(f"no sentence fits in a selector.shortlist of {self.shortlist}")

        def ask() -> Reply:
            messages = write_messages(context, budget, shortlist, digest_words=self.shortlist // 2)
            return self._ask(messages, len(shortlist))

        try:
            # The core may select again with less room, to fit the sources. That needs no request.
            reply = context.cached((self, tuple(shortlist)), ask)
        except sumfw.Error as error:
            if not self.fallback:
                raise
            sumfw.warn(f"{error}; using the selector `coverage` instead")
            context.report("selector", fallback=True)
            return _make_coverage().select(context, budget, ranker, scorer)
        context.report("selector", shortlist=len(shortlist), picks=reply.picks, **reply.usage)
        return _take_picks(context, budget, shortlist, reply)

    def _make_shortlist(self, context: Context, ranker: Ranker, scorer: Scorer) -> list[Sentence]:
        """Return the sentences to offer, in the order of the text."""
        # So few enter the integer program that nearly all fit, and `coverage` fills up by value.
        # An exact cover of 2,000 words takes seven times as long, and holds no more new facts.
        coverage = _make_coverage(candidates=max(20, self.shortlist // 40))
        room, quiet = Budget(self.shortlist), attrs.evolve(context, notes={}, diagnostics={})
        best = coverage.select(quiet, room, ranker, scorer)
        chosen = set(_free_from_earlier(context).fill(room, context.eligible, best))
        return [sentence for sentence in context.eligible if sentence in chosen]

    def _read_settings(self) -> tuple[str, str, str]:
        """Return the server's URL, the model and the key, once they are checked."""
        if not (model := self.model or os.environ.get("SUMFW_EDITOR_MODEL")):
            raise sumfw.UserError(
                "it needs a model: use --set selector.model=NAME, or set SUMFW_EDITOR_MODEL"
            )
        url = self.url or os.environ.get("SUMFW_EDITOR_URL") or OLLAMA
        if not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", url):
            raise sumfw.UserError(  # The URL is not quoted, since it may hold a password.
                "selector.url, or SUMFW_EDITOR_URL, must be like http://localhost:8080/v1, with no"
                " login or query; a key goes in SUMFW_EDITOR_KEY"
            )
        keep_secret(key := os.environ.get("SUMFW_EDITOR_KEY", "").strip())
        if not (key.isascii() and key.isprintable()):
            raise sumfw.UserError("SUMFW_EDITOR_KEY must be one line of ASCII")
        return url, model, key

    def _ask(self, messages: Messages, candidates: int) -> Reply:
        """Return the model's reply, from the cache if it is there."""
        url, model, key = self._read_settings()
        checksum = sha256(json.dumps([model, messages]).encode()).hexdigest()
        file = _make_folder(self.cache) / f"{checksum}.json" if self.cache else None
        if file:
            with suppress(OSError, ValueError, LookupError, TypeError):  # A damaged one is a miss.
                entry = file.read_text()
                return Reply(read_picks(entry, candidates), read_usage(json.loads(entry)["usage"]))
        from .server import Exchange  # Importing openai takes most of a second.

        reply = Exchange(url, model, key, self.timeout).ask(messages, candidates)
        if file:
            write_file(file, json.dumps({"version": 1, **reply._asdict()}).encode())
        return reply


def _make_folder(cache: str) -> Path:
    try:
        (folder := Path(cache).expanduser()).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise sumfw.UserError(f"selector.cache: {cache}: {error.strerror}") from error
    return folder


def _make_coverage(**options: int) -> sumfw.Selector:
    return cast(sumfw.Selector, sumfw.create("selector", {"name": "coverage", **options}))


def _exclude_too_long(context: Context, budget: Budget) -> Context:
    """Return the context without the sentences that could never be shown."""
    if budget.truncate:
        return context
    too_long = [sentence for sentence in context.eligible if budget.left([sentence]) < 0]
    excluded = {
        **context.screening.excluded,
        **dict.fromkeys(too_long, sumfw.Exclusion("too long")),
    }
    return attrs.evolve(context, screening=attrs.evolve(context.screening, excluded=excluded))


def _free_from_earlier(context: Context) -> Context:
    """Return the context in which no sentence leans on an earlier one.

    The model judges for itself whether a sentence is clear alone. But one that a later sentence
    reverses would mislead, so it still brings that one along.
    """
    place = {sentence.original: at for at, sentence in enumerate(context.new)}
    leans = {s: other for s, other in context.screening.leans.items() if place[other] > place[s]}
    return attrs.evolve(context, screening=attrs.evolve(context.screening, leans=leans))


def _take_picks(
    context: Context, budget: Budget, shortlist: Sequence[Sentence], reply: Reply
) -> Selection:
    """Return the picks that fit, with a note on each sentence of the shortlist."""
    picks = [shortlist[number - 1] for number in reply.picks]
    chosen = _free_from_earlier(context).fill(budget, picks)
    used = f" ({tokens:,} tokens used)" if (tokens := sum(reply.usage.values())) else ""
    notes = {s: f"[{number}] on the editor's shortlist" for number, s in enumerate(shortlist, 1)}
    for place, sentence in enumerate(picks, 1):
        notes[sentence] += f", and its pick {place} of {len(picks)}"
    notes[(picks or shortlist)[0]] += used
    return Selection(chosen, [sentence for sentence in picks if sentence not in chosen], notes)
