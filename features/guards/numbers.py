"""Finding candidates that change, drop or invent a number, or give it another unit or currency."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from sysselect.features.arrays import BoolArray
from sysselect.features.facts.comparison import NO_DIFFERENCE, Difference, compare_numbers, plainly_agree
from sysselect.features.facts.counting import must_be_equal
from sysselect.features.facts.excerpts import NOT_BARE, Excerpts
from sysselect.features.facts.numerals import Number, Text
from sysselect.features.facts.spelling import has_number_words
from sysselect.features.guards.base import Fault, Guard, Inspection, Verdict
from sysselect.features.guards.gaps import SENTENCE_LETTERS
from sysselect.features.text.letters import DIGITS

# Translators often put a number up to this one in words, and some of those words are in no list.
SMALL = 12
# An article or a word such as "each" may stand for this number or be turned into it.
ONE = (1.0,)
# Two numbers of so many digits do not nearly match by chance.
MIN_TELLING_DIGITS = 3


def _is_slip(wanted: Number, shown: Number) -> bool:
    """Tell whether one number looks like a miscopy of the other: a digit is changed, added, dropped or moved."""
    first = Counter(filter(str.isdecimal, wanted.digits))
    second = Counter(filter(str.isdecimal, shown.digits))
    return (first - second).total() <= 1 and (second - first).total() <= 1


def _replaces(shown: Number, wanted: Number, is_kept_by_a_peer: bool) -> bool:
    """Tell whether a number that the source lacks stands for one of the source's, and is not just a new wording."""
    if wanted.units and shown.units:
        return bool(wanted.units & shown.units)
    return _is_slip(wanted, shown) and (is_kept_by_a_peer or len(wanted.digits) >= MIN_TELLING_DIGITS)


def _new(difference: Difference, source: Text) -> list[Number]:
    """List the added numbers that are not just one of the source's said again."""
    known = {number.values for number in source.numbers}
    return [number for number in difference.added if number.values not in known]


def _is_wrong(difference: Difference, source: Text, translation: Text, peers: Sequence[Difference]) -> bool:
    """Tell whether a candidate surely has a wrong number. One that merely lacks a number may have it in other words."""
    if difference.missing and difference.added and must_be_equal(source, translation):
        return True
    return bool(difference.relabelled) or any(
        _replaces(shown, wanted, any(wanted not in peer.missing for peer in peers))
        for wanted in difference.missing
        for shown in _new(difference, source)
    )


def _count_lapses(difference: Difference, source: Text, translation: Text, peers: Sequence[Difference]) -> int:
    """Count the numbers that are likely wrong, missing or invented."""
    if difference.reworded or (difference.missing and difference.added):
        return sum(map(len, difference))
    lapses = len(difference.relabelled) + len(difference.altered)
    for number in difference.missing:
        most_keep_it = 2 * sum(number in peer.missing for peer in peers) < len(peers)
        is_small = number.values[0] <= SMALL and number in source.numbers
        may_be_in_words = is_small and not (most_keep_it and has_number_words(translation.language))
        is_said_once = any(number.values == other.values for other in translation.numbers)
        lapses += not (number.in_name or number.values == ONE or may_be_in_words or is_said_once)
    for number in _new(difference, source):
        # "Half a year" may become "6 months", and "a fifth" "20%".
        is_shared = any(other.values == number.values for peer in peers for other in peer.added)
        lapses += not (number.in_name or is_shared or number.values[0] <= SMALL)
    return lapses


def _may_be_reworded(difference: Difference, translation: Text, keepers: Sequence[Text]) -> bool:
    """Tell whether the missing numbers may be there in another form, given the translations that keep them."""
    if difference.relabelled or difference.altered or not difference.missing:
        return False
    if difference.added:
        # "1 cup" may become "240 ml", but a number of the same kind must be the same or converted rightly.
        # The source's word for a unit may be in no list, so those who keep the number show its kind as well.
        values = {value for number in difference.missing for value in number.values}
        kept = [number for keeper in keepers for number in keeper.numbers if values.intersection(number.values)]
        dimensions = {unit.dimension for number in (*difference.missing, *kept) for unit in number.units}
        return all(
            number.units and dimensions.isdisjoint(unit.dimension for unit in number.units)
            for number in difference.added
        )
    # A quantity with a unit has no idiom, and a 0 is what is left of a decimal.
    if difference.reworded or any(number.units or not any(number.values) for number in difference.missing):
        return False
    # Words such as "round the clock" take more room than the digits, while a dropped number takes none.
    return any(len(translation.text) > len(keeper.text) for keeper in keepers)


def _is_usual_wording(candidate: int, differences: Mapping[int, Difference], texts: Mapping[int, Text]) -> bool:
    """Tell whether most of the candidates put the same numbers of the source in another form, as this one does."""
    missing = differences[candidate].missing
    keepers = [texts[each] for each, other in differences.items() if not other.missing]
    alike = [
        each
        for each, other in differences.items()
        if other.missing == missing and _may_be_reworded(other, texts[each], keepers)
    ]
    return bool(keepers) and candidate in alike and 2 * len(alike) > len(differences)


def _inspect(inspection: Inspection, source: Text, numbers: Mapping[int, Sequence[Number]], verdict: Verdict) -> None:
    """Judge some candidates of a segment, given the `numbers` of each."""
    # Most candidates share one object, and to compare its contents would take as long as the check.
    distinct = {id(own): own for own in numbers.values()}
    doubted = {key for key, own in distinct.items() if not plainly_agree(source, own)}
    if not doubted:
        return
    plain = inspection.analysis.corpus.plain
    translations = {each: Text(plain[each], inspection.target_language, own) for each, own in numbers.items()}
    suspects = {each.text: each for each in translations.values() if id(each.numbers) in doubted}
    compared = {text: compare_numbers(source, translation) for text, translation in suspects.items()}
    if not any(map(any, compared.values())):
        return
    differences = {each: compared.get(plain[each], NO_DIFFERENCE) for each in numbers}
    voting = {each: difference for each, difference in differences.items() if inspection.voters[each]}
    for candidate, difference in differences.items():
        if not any(difference):
            continue
        peers = [other for peer, other in voting.items() if peer != candidate]
        is_wrong = _is_wrong(difference, source, translations[candidate], peers)
        lapses = _count_lapses(difference, source, translations[candidate], peers)
        verdict.faulty[candidate] = is_wrong
        verdict.dissent[candidate] = lapses > 0 or any(number.values[0] > SMALL for number in _new(difference, source))
        if lapses and (is_wrong or not _is_usual_wording(candidate, voting | {candidate: difference}, translations)):
            verdict.lapses[candidate] = lapses


def _without_source(inspection: Inspection) -> Verdict:
    """Nobody can tell who is right, so only note the candidates whose digits are not the usual ones."""
    corpus = inspection.analysis.corpus
    # Zeros come and go with scales and times.
    digits = inspection.analysis.candidates.kinds[:, DIGITS][:, 1:]
    sums = digits @ np.arange(1, 10) ** 3
    verdict = Verdict.clean(len(sums))
    peers = inspection.peers() & (sums > 0)
    unusual = (sums > 0) & (sums != corpus.median(sums, peers))
    # Some engine spells out a number in most paragraphs, so there one digit must stand in place of another.
    leads = np.array([counts - corpus.mean(counts, peers)[corpus.segment] for counts in digits.T])
    replaces = (leads > 0).any(axis=0) & (leads < 0).any(axis=0)
    verdict.dissent[:] = unusual & (replaces | (inspection.analysis.candidates.sizes <= SENTENCE_LETTERS))
    return verdict


def _numbers_in_doubt(inspection: Inspection, among: BoolArray) -> dict[int, dict[int, Sequence[Number]]]:
    """Read the numbers of the candidates `among` some, by segment, but not where all have the source's bare digits."""
    analysis = inspection.analysis
    corpus = analysis.corpus
    has_digits = analysis.candidates.kinds[:, DIGITS].sum(axis=1) > 0
    is_numbered = (analysis.sources.kinds[:, DIGITS].sum(axis=1) > 0)[corpus.segment] | corpus.greatest(has_digits)
    members = np.flatnonzero(is_numbered & among)
    if not len(members):
        return {}
    segments, places = np.unique(corpus.segment[members], return_inverse=True)
    sources = Excerpts([analysis.sources.plain[each] for each in segments.tolist()], inspection.source_language)
    translations = Excerpts([corpus.plain[each] for each in members.tolist()], inspection.target_language)
    wanted = sources.bare_keys()[places]
    may_differ = (wanted == NOT_BARE) | (translations.bare_keys() != wanted)
    doubted = np.flatnonzero(np.isin(places, places[may_differ]))

    by_segment: dict[int, dict[int, Sequence[Number]]] = defaultdict(dict)
    owners = zip(segments[places[doubted]].tolist(), members[doubted].tolist(), strict=True)
    for (segment, candidate), numbers in zip(owners, translations.read(doubted), strict=True):
        by_segment[segment][candidate] = numbers
    return by_segment


def _find(inspection: Inspection) -> Verdict:
    analysis = inspection.analysis
    corpus = analysis.corpus
    if corpus.sources is None:
        return _without_source(inspection)
    verdict = Verdict.clean(len(corpus.plain))
    # A candidate with a graver fault, such as a fragment, says nothing of the numbers.
    is_whole = inspection.faults < int(Fault.NUMBER)
    for segment, numbers in _numbers_in_doubt(inspection, is_whole).items():
        _inspect(inspection, Text.read(analysis.sources.plain[segment], inspection.source_language), numbers, verdict)
    return verdict


NUMBERS = Guard(Fault.NUMBER, _find)
