"""What happened. An article says it once, in its lead, so recurrence alone would miss it."""

from collections import defaultdict
from collections.abc import Sequence

from sumfw import Budget, Context, Sentence
from sumfw.toolkit.vectors import Sparse, neighbours

Articles = Sequence[Sequence[Sentence]]
"""In time order, the sentences of each from its lead on."""

FEW = 4  # Among more articles than this, an event that matters has the chance to recur.
SAME_STORY = 0.3  # The cosine of two articles' terms.


def articles(context: Context) -> Articles:
    """The documents with a date or a title. A caption or the like is not a lead."""
    by_document: dict[int, list[Sentence]] = defaultdict(list)
    for sentence in context.new:
        own, why = by_document[id(sentence.document)], context.screening.excluded.get(sentence)
        is_article = sentence.document.date or sentence.document.title
        if is_article and not sentence.form_of and (own or not why or why.kind != "filtered"):
            own.append(sentence)
    return [own for own in by_document.values() if own]


def lead_shares(articles: Articles, context: Context) -> dict[Sentence, float]:
    """For each lead, the share that no earlier lead told; more if no article could yet echo it."""
    leads = [article[0] for article in articles]
    told: set[str] = set()
    shares = {}
    for lead in leads:
        terms = set(lead.terms)
        own = len(terms - told) / (len(terms) or 1)
        shares[lead] = own * min(1, FEW / len(leads))
        told |= terms
    dated = [lead for lead in leads if lead.document.date]
    latest = [lead for lead in dated if not lead.document.predates(dated[-1].document)]
    if len(latest) < len(dated):
        shares |= {lead: shares[lead] * (1 + 1 / len(latest)) for lead in latest}
    return shares


def lone_leads(articles: Articles, context: Context, budget: Budget) -> dict[Sentence, Sentence]:
    """Where no other article is on its story, each sentence needs the lead to set the scene."""
    if not articles:
        return {}
    vectors = Sparse.counting([[t for s in own for t in s.terms] for own in articles]).unit()
    left, right, _, _ = neighbours(vectors, vectors, SAME_STORY, 2)
    accompanied = set(left[left != right].tolist())
    usable = {s.original for s in context.eligible if budget.cost(s) <= budget.limit}
    return {
        sentence: lead
        for at, (lead, *body) in enumerate(articles)
        if at not in accompanied and lead in usable
        for sentence in body
        if sentence not in context.screening.changed
    }
