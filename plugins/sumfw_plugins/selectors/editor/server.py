"""Ask the one server that was named for its picks, and wait only so long for them."""

import json
import time
from typing import Any

import httpx2
import openai

import sumfw
from sumfw.toolkit.text import printable

from .prompt import Messages, Reply, describe_format, read_picks, read_usage

_REPLY_BYTES = 2_000_000
_SMALLEST_CONTEXT = 256  # No server cuts a prompt to fewer tokens than this.
_ADVICE = {
    401: "; check SUMFW_EDITOR_KEY",
    403: "; check SUMFW_EDITOR_KEY",
    404: "; check selector.model, and that selector.url ends in /v1",
}
_MAKE_ROOM = (
    "give the server a longer context (OLLAMA_CONTEXT_LENGTH, for Ollama), or lower"
    " selector.shortlist"
)


class _Client(openai.OpenAI):  # type: ignore[misc]  # mypy does not read the extras.
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """The library would add another program's account and headers, from OPENAI_* variables."""
        return {"Accept": "application/json", "Content-Type": "application/json"}


class Exchange:
    """One question to a model. Its errors are not chained, since a cause may quote the key."""

    def __init__(self, url: str, model: str, key: str, timeout: float) -> None:
        self._url, self._model, self._key, self._timeout = url, model, key, timeout
        self._deadline = time.monotonic() + timeout

    def ask(self, messages: Messages, candidates: int) -> Reply:
        """Return the model's picks among the numbers from 1 to `candidates`."""
        body = self._send(messages, temperature=0, response_format=describe_format(candidates))
        try:
            completion = json.loads(body)
            choice, usage = completion["choices"][0], completion.get("usage")
            content = str(choice["message"]["content"])
        except Exception:  # A reply may have any shape.
            raise self._explain("sent no chat completion", body.decode(errors="replace")) from None
        counts = read_usage(usage)
        self._check_prompt_was_whole(messages, counts.get("prompt_tokens", 0))
        if choice.get("finish_reason") == "length":
            raise self._explain(f"ran out of tokens before its answer ended; {_MAKE_ROOM}")
        try:
            return Reply(read_picks(content, candidates), counts)
        except (ValueError, RecursionError):
            raise self._explain('did not answer with "picks" from the shortlist', content) from None

    def _send(self, messages: Messages, **optional: Any) -> bytes:
        """Return the reply's body, asking again without the `optional` fields if it refuses."""
        try:
            try:
                return self._post(messages=messages, **optional)
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                return self._post(messages=messages)
        except openai.APIStatusError as error:
            raise self._explain_status(error) from None
        except (openai.OpenAIError, httpx2.HTTPError, httpx2.InvalidURL) as error:
            if time.monotonic() > self._deadline:
                problem = f"did not answer in {self._timeout:g} seconds; raise selector.timeout"
                raise self._explain(problem) from None
            problem = "cannot be reached; check that its server runs, and selector.url"
            raise self._explain(problem, str(error.__cause__ or error)) from None

    def _post(self, **fields: Any) -> bytes:
        """Return a reply's body. While there is time, the library retries a busy server twice."""
        http = httpx2.Client(
            follow_redirects=False,
            trust_env=self._url.startswith("https:"),  # A proxy could read plain HTTP.
            event_hooks={"request": [self._check_deadline]},
        )
        client = _Client(base_url=self._url, api_key="-", timeout=self._timeout, http_client=http)
        create = client.chat.completions.with_streaming_response.create
        body, headers = b"", {"Authorization": f"Bearer {self._key}" if self._key else openai.omit}
        with client, create(model=self._model, **fields, extra_headers=headers) as response:
            for piece in response.iter_bytes():  # A trickle of bytes would never time out.
                self._check_deadline()
                if len(body := body + piece) > _REPLY_BYTES:
                    raise self._explain(f"sent a reply of over {_REPLY_BYTES:,} bytes")
        return body

    def _check_deadline(self, _request: object = None) -> None:
        if time.monotonic() > self._deadline:
            raise openai.OpenAIError  # The one kind of error that the library does not retry.

    def _check_prompt_was_whole(self, messages: Messages, tokens: int) -> None:
        """Ollama cuts a prompt that is too long, with no error. A word is at least one token."""
        words = len(messages[-1]["content"].split())
        counted = f"counted {tokens:,} tokens in a prompt of {words:,} words"
        if _SMALLEST_CONTEXT <= tokens < words:
            raise self._explain(f"{counted}, so it cut the prompt; {_MAKE_ROOM}", fixable=True)
        if 0 < tokens < words:  # A server may count only the tokens that it had not cached.
            sumfw.warn(str(self._explain(f"{counted}, so it may have cut the prompt")))

    def _explain_status(self, error: openai.APIStatusError) -> sumfw.Error:
        if error.response.is_redirect:
            return self._explain("redirects, and text is sent only to selector.url", fixable=True)
        status, said = error.status_code, error.body
        said = said.get("message", said) if isinstance(said, dict) else said
        problem = f"answered {status}{_ADVICE.get(status, '')}"
        return self._explain(problem, str(said or ""), fixable=status < 500 and status != 429)

    def _explain(self, problem: str, quote: str = "", fixable: bool = False) -> sumfw.Error:
        """Return the error for a `problem`, with the start of what the server said."""
        quote = " ".join((quote.replace(self._key, "***") if self._key else quote).split())
        quote = printable(quote[:200]) + "..." * (len(quote) > 200)
        message = f"the editor's model {self._model!r} at {self._url} {problem}"
        return (sumfw.UserError if fixable else sumfw.Error)(message + (quote and f": {quote}"))
