"""ROUGE-1, ROUGE-2 and summary-level ROUGE-L with stemming, beside the rouge-score package."""

from harness import records, report, seconds
from rouge_score.rouge_scorer import RougeScorer

import sumfw
from sumfw_plugins.metrics.rouge import measures, metric, porter


def pairs():
    """People's 250-word summaries of one story, a sentence on each line: each against the next."""
    pipeline = sumfw.Pipeline()
    for record in records("multiling-en.jsonl"):
        texts = [
            "\n".join(sentence.text for sentence in pipeline.analyse([sumfw.Document(text)]))
            for text in record["references"]
        ]
        yield from zip(texts, [*texts[1:], texts[0]], strict=True)


def main():
    cases = list(pairs())
    peer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], use_stemmer=True)

    def ours():
        porter.stem.cache_clear()  # A repeat must not profit from the one before it.
        for summary, reference in cases:
            metric._remembered_analysis.cache_clear()
            measures._remembered_bag.cache_clear()
            sumfw.rouge(summary, reference, measures=["ROUGE-1", "ROUGE-2", "ROUGE-L"])

    theirs = seconds(lambda: [peer.score(reference, summary) for summary, reference in cases])
    own = seconds(ours, repeats=5)
    name = "ROUGE-1, 2 and L, stemmed, 250 words: speed / rouge-score's"
    report(name, theirs / own, at_least=10)


if __name__ == "__main__":
    main()
