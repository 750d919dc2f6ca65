"""The rewriter that says which day is meant."""

import datetime

import attrs

from sumfw import Context, Edit, Sentence
from sumfw.toolkit.lexicon import MONTHS

from .days import settled_days
from .quotes import is_quoted


@attrs.frozen
class Dates:
    """Put the date after "yesterday" or "on Tuesday", in brackets.

    It does so only in English, outside quotations, and where the document's date and the tense
    settle which day is meant.

    >>> import sumfw
    >>> text = "The bridge fell on Tuesday and crews will return on Monday."
    >>> sumfw.summarize(sumfw.Document(text, date="2025-03-06"), rewriters=[Dates()]).text
    'The bridge fell on Tuesday [4 March] and crews will return on Monday [10 March].'

    It costs a regular expression for each sentence.
    """

    def rewrite(self, context: Context, sentence: Sentence) -> list[Edit]:
        today = sentence.document.date
        if not today or context.language != "en" or not 1 < today.year < datetime.MAXYEAR:
            return []
        edits = []
        for found, days in settled_days(sentence):
            if not is_quoted(sentence, found.start()):
                date = today + datetime.timedelta(days)
                year = f" {date.year}" * (date.year != today.year)
                spelt = f"{date.day} {MONTHS[date.month - 1].title()}{year}"
                # The edit covers the day's name, so that a cut of the name drops the date too.
                edits.append(Edit(*found.span(), f"{found[0]} [{spelt}]"))
        return edits
