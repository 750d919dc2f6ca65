"""The differ `units`."""

import attrs

import sumfw


@attrs.frozen
class Units:
    """Pair the sentences, headings and table rows of two versions, and weigh each edit.

    Wrapping, list numbers and the order under one heading are no edits. A changed figure or
    negation weighs most, and an edit of spelling or punctuation is marked as minor.

    >>> sumfw.diff("The fee is $10.", "The fee is $20.", differ="units").sentences[0].difference
    (('$10', '$20'),)
    """

    def diff(self, versions: sumfw.Versions) -> sumfw.Comparison:
        from .edits import compare  # Every run loads this class, and few compare versions.

        return compare(versions)
