"""Termbases that repeat a language's column for each synonym, with that term's own fields after it, as memoQ's do."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

LEFT_OUT = "\0"
"""The name of a column that is not to be read. One without a name may still hold statuses."""


def synonym_views(header: Sequence[str], terms: Sequence[int], chosen: Sequence[int]) -> Iterator[list[str]]:
    """Give a `header` for each pairing of synonyms, in which the columns of other terms are left out.

    `terms` are the places of all the columns of terms, and `chosen` those of one source and one target among them.
    """
    uses = Counter(header)
    synonyms = ([place for place in terms if header[place] == header[each]] for each in chosen)
    columns = list(enumerate(header))
    # The fields stand before their terms if the first term has some before it.
    if any(name and uses[name] > 1 for name in header[: min(terms)]):
        columns.reverse()
    for *source, target in product(*synonyms):
        view = list(header)
        owner = None
        for place, name in columns:
            owner = place if place in terms else owner
            if uses[name] > 1 and owner not in (None, target) and place not in source:
                view[place] = LEFT_OUT
        yield view
