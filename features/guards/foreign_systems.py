"""Finding systems that write another language or script throughout, as the file of another locale does.

A single label seldom shows its language, but a system's labels together do.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import chain
from operator import countOf
from statistics import mode

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, IntArray, ratio
from sysselect.features.exceptions import InputError
from sysselect.features.guards.base import Fault, marked
from sysselect.features.guards.script import names_its_target, source_of
from sysselect.features.text.identification import MAX_CHARACTERS, Identification, identify, kin_of, learnt_scripts
from sysselect.features.text.scripts import CHINESE, script_kept, scripts_of
from sysselect.features.text.words import as_text, new_words

# A candidate with one of these faults says nothing of the language that its system translates into.
NO_EVIDENCE = Fault.LOOP | Fault.COPY | Fault.STOCK | Fault.BLANK
# So many of a system's texts, spread over the input, show how it writes.
SAMPLED_TEXTS = 36
# They are identified in up to so many parts, so that a system which fails on a stretch is not taken for foreign.
MAX_PARTS = 3
PART_BYTES = 300
# Words of fewer bytes than this tell nothing. With more, the identifier must doubt the language this much in each part.
MIN_BYTES = 40
MIN_DOUBT = 2.5
# One line in a script may be a name.
MIN_SCRIPT_LINES = 2
# The identifier is slow to load, so a system is only put to it if this share of its lines are in another language
# than the named one or, where none is named, if it has under this chrF with some other system.
MIN_FOREIGN_SHARE = 0.1
MAX_FOREIGN_CHRF = 0.65


class _Output:
    """Some of one system's translations."""

    def __init__(self, analysis: Analysis, candidates: Sequence[int]) -> None:
        self._analysis = analysis
        self._candidates = candidates[:: len(candidates) // SAMPLED_TEXTS + 1]

    @cached_property
    def _lines(self) -> list[list[str]]:
        """The words of each that its source lacks, which leaves out names and code."""
        plain = self._analysis.corpus.plain
        return [new_words(plain[each][:MAX_CHARACTERS], source_of(self._analysis, each)) for each in self._candidates]

    @cached_property
    def parts(self) -> list[Identification]:
        """The languages of the parts of their distinct words. Too few words have no parts."""
        words = list(dict.fromkeys(chain.from_iterable(self._lines)))
        size = len(as_text(words).encode(errors="replace"))
        if size < MIN_BYTES:
            return []
        parts = np.array_split(np.array(words, object), np.clip(size // PART_BYTES, 1, MAX_PARTS))
        return [identify(as_text(part)) for part in parts]

    def is_not_in(self, language: str) -> bool:
        """Tell whether all the parts are clearly in other languages than this one."""
        return bool(self.parts) and all(part.doubt(language) >= MIN_DOUBT for part in self.parts)

    def script(self, scripts: tuple[str, ...]) -> str | None:
        """Name the one of a language's `scripts` that the translations keep to, if any."""
        return script_kept(list(map("".join, self._lines)), scripts, MIN_SCRIPT_LINES)


def foreign_systems(analysis: Analysis, faults: IntArray, voters: BoolArray, least_chrf: float) -> set[str]:
    """Name the systems that are not in the job's language and script, given the `faults` of their candidates.

    What the settings leave open is decided by most of the `voters`. Without such a majority, the input is refused.
    `least_chrf` is the mean chrF of the two systems that agree least.
    """
    settings = analysis.settings
    corpus = analysis.corpus
    telling = faults & int(NO_EVIDENCE) == 0
    outputs = {
        name: _Output(analysis, marked(telling & (corpus.systems == at))) for at, name in enumerate(corpus.names)
    }
    engines = {corpus.names[system] for system in np.unique(corpus.systems[voters & telling])}
    tag = settings.target_tag or settings.target_language
    if tag and names_its_target(settings):
        foreign = _not_in_the_named(analysis, outputs, faults, telling)
        scripts = scripts_of(tag)
    elif least_chrf < MAX_FOREIGN_CHRF:
        language, foreign = _not_in_the_commonest(outputs, engines)
        # The identifier may take Serbian for Croatian, which has only one script.
        scripts = max(map(scripts_of, kin_of(language)), key=len) if language else ()
    else:
        return set()
    if len(scripts) > 1:
        native = {name: output for name, output in outputs.items() if name not in foreign}
        foreign |= _in_a_rarer_script(native, engines, scripts)
    return set() if engines <= foreign else foreign


def _not_in_the_named(
    analysis: Analysis, outputs: Mapping[str, _Output], faults: IntArray, telling: BoolArray
) -> set[str]:
    settings = analysis.settings
    corpus = analysis.corpus
    language = settings.target_language or ""
    if set(scripts_of(settings.target_tag or language)).isdisjoint((*learnt_scripts(language), *CHINESE)):
        return set()
    is_foreign = telling & (faults & int(Fault.LANGUAGE) != 0)
    shares = ratio(*(np.bincount(corpus.systems, each, len(corpus.names)) for each in (is_foreign, telling)))
    suspects = (corpus.names[system] for system in marked(shares >= MIN_FOREIGN_SHARE))
    return {name for name in suspects if outputs[name].is_not_in(language)}


def _not_in_the_commonest(outputs: Mapping[str, _Output], engines: set[str]) -> tuple[str | None, set[str]]:
    """Give the language that the fewest `engines` are clearly not in, and the systems that are not."""
    languages = sorted({part.language for output in outputs.values() for part in output.parts})
    against = {each: {name for name, output in outputs.items() if output.is_not_in(each)} for each in languages}
    if not languages:
        return None, set()
    language = min(languages, key=lambda each: len(against[each] & engines))
    foreign = against[language]
    found = {name: output.parts[0].language for name, output in outputs.items() if output.parts and name in engines}
    _check_majority({name: own if name in foreign else language for name, own in found.items()}, language, "language")
    return language, foreign


def _in_a_rarer_script(outputs: Mapping[str, _Output], engines: set[str], scripts: tuple[str, ...]) -> set[str]:
    """Name the systems that keep to another of a language's `scripts` than most `engines` do."""
    shown = {name: script for name, output in outputs.items() if (script := output.script(scripts))}
    votes = {name: script for name, script in shown.items() if name in engines}
    if not votes:
        return set()
    usual = mode(votes.values())
    _check_majority(votes, usual, "script")
    return {name for name, script in shown.items() if script != usual}


def _check_majority(codes: Mapping[str, str], usual: str, kind: str) -> None:
    """Refuse systems with these `codes` of a `kind`, unless they all agree or most of them have the `usual` one."""
    examples = {code: name for name, code in reversed(list(codes.items()))}
    if len(examples) > 1 and 2 * countOf(codes.values(), usual) <= len(codes):
        places = ", and ".join(sorted(f"{name} is in {code}" for code, name in examples.items()))
        raise InputError(
            f"the systems differ in {kind}: {places}; "
            f"combine one {kind} at a time, or name the right one, as in -l en-de or -l en-zh-Hant"
        )
