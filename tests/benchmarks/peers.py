"""The peers that sumfw is measured against. As a script: LexRank on a file of sentences."""

import re
import sys
from pathlib import Path


class _Words:
    """sumy's own tokenizer needs a download, so it is given sentences that are already split."""

    @staticmethod
    def to_words(sentence):
        return re.findall(r"[^\W\d_](?:[^\W\d_]|['-])*", sentence)


def _sumy(sentences):
    from sumy.models.dom import ObjectDocumentModel, Paragraph, Sentence
    from sumy.nlp.stemmers import Stemmer
    from sumy.summarizers.lex_rank import LexRankSummarizer
    from sumy.utils import get_stop_words

    summarizer = LexRankSummarizer(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    return summarizer, ObjectDocumentModel([Paragraph([Sentence(s, _Words) for s in sentences])])


def lexrank_by_sumy(sentences, count):
    """The best `count` sentences, in document order."""
    summarizer, document = _sumy(sentences)
    return [str(sentence) for sentence in summarizer(document, count)]


def ranked_by_sumy(sentences):
    """All sentences, best first."""
    ranked = []
    summarizer, document = _sumy(sentences)
    summarizer(document, lambda best_first: ranked.extend(best_first) or [])
    return [str(each.sentence) for each in ranked]


def summary_by_lede(texts, words):
    """lede's limit is in characters; 6.5 a word lets it just pass `words`."""
    import lede

    return lede.summarize("\n\n".join(texts), max_length=int(6.5 * words)).summary


if __name__ == "__main__":
    print(*lexrank_by_sumy(Path(sys.argv[1]).read_text("utf-8").split("\n\n"), 5), sep="\n")
