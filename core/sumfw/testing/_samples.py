"""The made-up input that components are checked on."""

from typing import NamedTuple

import attrs

from .._context import Context, Exclusion, Screening
from .._errors import collected_warnings
from .._model import Document
from .._pipeline import Pipeline


class Sample(NamedTuple):
    new: tuple[str, ...]
    read: tuple[str, ...] = ()
    query: str | None = None
    language: str = "en"

    @property
    def documents(self) -> list[Document]:
        return [Document(text, f"new-{number}") for number, text in enumerate(self.new)]

    def context(self) -> Context:
        """A fresh context. With five sentences or more, it has an exclusion and a conflict."""
        pipeline = Pipeline(filters=[], query=self.query, language=self.language)
        with collected_warnings():
            history = pipeline.analyse(Document(text, "read") for text in self.read)
            context = pipeline.context(pipeline.analyse(self.documents), history)
        if len(context.new) < 5:
            return context
        first, *rivals = context.new[:3]
        screening = Screening({first: Exclusion("left out")}, {}, [rivals])
        return attrs.evolve(context, screening=screening)


_READ = (
    "A storm closed the port on Monday. The storm sank two boats. Ferries stay in the harbour.",
)
_NEW = (
    "The storm sank five boats in the port. The port reopened. Ferries sail again."
    " Divers are searching the harbour for the boats that sank.",
    "The port reopened on Friday after the storm. Repairs to the quay will take all winter.",
    "Divers found three of the boats. The mayor thanked the divers. Schools stayed open.",
)

UNTIDY = Document(
    "PORTHAVEN (AP) _ However,  the “Café ﬁve” \U0001f6a2 (a ferry) sank on Tuesday &amp; lies\r\n"
    "in the\u00a0port.\n\n\tIts master, Ann Lee, 52, who swam ashore, said so in order to help"
    " <b>divers</b> [1] — and İzmir didn't… The port reopened. The port reopened.",
    "untidy",
    date="2025-03-06",
)
"""Text that a component might tidy, after which its offsets would be wrong."""

ORDINARY = (Sample(_NEW), Sample(_NEW, _READ, "storm damage to boats"))

AWKWARD = {
    "empty": ("It copes with no sentences.", Sample(())),
    "single": ("It copes with one sentence.", Sample(("The port reopened.",), query="port")),
    "duplicate": (
        "It copes with one sentence many times.",
        Sample(("The port reopened.",) * 3, ("The port reopened.",)),
    ),
    "stop_words": (
        "It copes with sentences of stop words alone.",
        Sample(("It is. So it was. And then.",), ("It was.",)),
    ),
    "chinese": (
        "It copes with Chinese, or refuses it with a UserError.",
        Sample(("港口今天重新开放。风暴击沉了五艘船。",), ("风暴关闭了港口。",), "港口", "zh"),
    ),
}
