"""Finding the team's texts that are in another language than the engines write."""

from collections import Counter
from collections.abc import Iterable

from sysselect.features.text.identification import Identification, identify, kin_of
from sysselect.features.text.words import as_text, words_of
from sysselect.formats.team_rows import TeamRow

# The identifier must doubt this much that either side's text is in the other side's language.
MIN_DOUBT = 2.0
# The engines write any language that the identifier finds in this share of their text. It finds several in a language
# that it lacks, or that is close to others.
MIN_WRITTEN_SHARE = 0.05


def other_language(row: TeamRow) -> str | None:
    """Name the language of the team's text in a `row`, if that is clearly not the engines' there."""
    own = _identified([row.text])
    theirs = _identified(row.engines)
    is_other = min(own.doubt(theirs.language), theirs.doubt(own.language)) >= MIN_DOUBT
    return own.language if is_other else None


def written_languages(sample: Iterable[TeamRow]) -> set[str]:
    """Give the languages that the engines write in a `sample` of rows, with those that cannot be told from them."""
    sizes: Counter[str] = Counter()
    for row in sample:
        sizes[_identified(row.engines).language] += sum(map(len, row.engines))
    written = (language for language, size in sizes.items() if size >= MIN_WRITTEN_SHARE * sizes.total())
    return {kin for language in written for kin in kin_of(language)}


def _identified(texts: Iterable[str]) -> Identification:
    return identify(as_text(word for text in texts for word in words_of(text)))
