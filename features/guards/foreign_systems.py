"""Finding systems that write another language or script throughout, as the file of another locale does.

A single label seldom shows its language, but a system's labels together do.
"""

from collections.abc import Mapping
from itertools import compress
from operator import countOf
from statistics import mode

import numpy as np

from sysselect.features.analysis import Analysis
from sysselect.features.arrays import BoolArray, FloatArray, IntArray, ratio
from sysselect.features.exceptions import InputError
from sysselect.features.guards.base import Fault, marked
from sysselect.features.guards.direction import wrong_target
from sysselect.features.guards.language import SHARED_SCRIPTS
from sysselect.features.guards.script import names_its_target
from sysselect.features.guards.system_text import SystemText
from sysselect.features.settings import Settings
from sysselect.features.text.identification import kin_of, learnt_scripts
from sysselect.features.text.scripts import CHINESE, scripts_of

# A candidate with one of these faults says nothing of the language that its system translates into.
NO_EVIDENCE = Fault.LOOP | Fault.COPY | Fault.STOCK | Fault.BLANK
# It takes this doubt about every system to contradict a named language.
MIN_DOUBT_OF_ALL = 4.0
# A system of many words is also foreign if a dictionary knows under this part of the share that it does of another.
MAX_SHARE_OF_BEST = 0.5

# The identifier is slow to load, so it is only asked where something is amiss. With no language named, that is two
# systems with under this chrF.
MAX_FOREIGN_CHRF = 0.65
# With one, it is a system with this share of foreign lines, or under this chrF with the rest, or under this share of
# words that may be the language's.
MIN_FOREIGN_SHARE = 0.1
MAX_DISTANT_CHRF = 0.45
MIN_NATIVE_SHARE = 0.6


def foreign_systems(analysis: Analysis, faults: IntArray, voters: BoolArray, chrf: FloatArray) -> set[str]:
    """Name the systems that are not in the job's language and script, given the `faults` of their candidates.

    What the settings leave open is decided by most of the `voters`. Without such a majority, the input is refused.
    Shapes: `chrf` [system, system] between each two, which is 1 where nothing shows it.
    """
    settings = analysis.settings
    corpus = analysis.corpus
    telling = faults & int(NO_EVIDENCE) == 0
    candidates = (marked(telling & (corpus.systems == system)) for system in range(len(corpus.names)))
    outputs = {name: SystemText(analysis, own) for name, own in zip(corpus.names, candidates, strict=True) if own}
    engines = {corpus.names[system] for system in np.unique(corpus.systems[voters & telling])}
    tag = settings.target_tag or settings.target_language
    if tag and names_its_target(settings):
        scripts = scripts_of(tag)
        foreign = _not_in_the_named(settings, outputs, _suspects(analysis, faults, telling, chrf, scripts), scripts)
    elif chrf.min() < MAX_FOREIGN_CHRF:
        language, foreign = _not_in_the_commonest(outputs, engines)
        # The identifier may take Serbian for Croatian, which has only one script.
        scripts = max(map(scripts_of, kin_of(language)), key=len) if language else ()
    else:
        return set()
    if len(scripts) > 1:
        native = {name: output for name, output in outputs.items() if name not in foreign}
        foreign |= _in_a_rarer_script(native, engines, scripts)
    return set() if engines <= foreign else foreign


def _suspects(
    analysis: Analysis, faults: IntArray, telling: BoolArray, chrf: FloatArray, scripts: tuple[str, ...]
) -> set[str]:
    """Name the systems that have some foreign lines or, in `scripts` of many languages, are unlike the rest."""
    corpus = analysis.corpus
    count = len(corpus.names)
    is_foreign = telling & (faults & int(Fault.LANGUAGE) != 0)
    shares = ratio(*(np.bincount(corpus.systems, each, count) for each in (is_foreign, telling)))
    is_suspect = shares >= MIN_FOREIGN_SHARE
    if not SHARED_SCRIPTS.isdisjoint(scripts):
        is_suspect |= chrf.sum(axis=1) - chrf.diagonal() < MAX_DISTANT_CHRF * (count - 1)
    return set(compress(corpus.names, is_suspect))


def _not_in_the_named(
    settings: Settings, outputs: Mapping[str, SystemText], suspects: set[str], scripts: tuple[str, ...]
) -> set[str]:
    """Name the systems that are not in the target language, and refuse the input if none is anywhere near it."""
    language = settings.target_language or ""
    if not outputs or set(scripts).isdisjoint((*learnt_scripts(language), *CHINESE)):
        return set()
    first = next(iter(outputs.values()))
    if first.native_share(language, scripts) < MIN_NATIVE_SHARE:
        suspects = set(outputs)
    suspects &= outputs.keys()
    foreign = {name for name in suspects if outputs[name].is_not_in(language)}
    foreign |= _of_unknown_words(outputs, suspects - foreign, language, scripts)
    if len(foreign) == len(outputs) and all(each.is_not_in(language, MIN_DOUBT_OF_ALL) for each in outputs.values()):
        # Engines that hand back the source, or an error in English, have failed, which is dealt with line by line.
        failures = kin_of("en") | kin_of(settings.source_language or "")
        if found := sorted({each.language for each in outputs.values()} - failures):
            raise wrong_target(language, " and ".join(found))
    return foreign


def _of_unknown_words(
    outputs: Mapping[str, SystemText], suspects: set[str], language: str, scripts: tuple[str, ...]
) -> set[str]:
    """Name the `suspects` of whose words a `language` has far fewer than of another system's.

    The identifier takes labels in some languages for a neighbour's, as it does Marathi for Hindi.
    """
    shares = {name: outputs[name].native_share(language, scripts) for name in suspects if outputs[name].has_many_words}
    if min(shares.values(), default=1) >= MAX_SHARE_OF_BEST:
        return set()
    best = max(output.native_share(language, scripts) for output in outputs.values() if output.has_many_words)
    return {name for name, share in shares.items() if best > MIN_NATIVE_SHARE and share < MAX_SHARE_OF_BEST * best}


def _not_in_the_commonest(outputs: Mapping[str, SystemText], engines: set[str]) -> tuple[str | None, set[str]]:
    """Give the language that the fewest `engines` are clearly not in, and the systems that are not."""
    languages = sorted({part.language for output in outputs.values() for part in output.parts})
    against = {each: {name for name, output in outputs.items() if output.is_not_in(each)} for each in languages}
    if not languages:
        return None, set()
    language = min(languages, key=lambda each: len(against[each] & engines))
    foreign = against[language]
    found = {name: output.language for name, output in outputs.items() if output.parts and name in engines}
    usual = min(sorted(kin_of(language) & set(found.values())), key=len, default=language)
    _check_majority({name: own if name in foreign else usual for name, own in found.items()}, usual, "language")
    return language, foreign


def _in_a_rarer_script(outputs: Mapping[str, SystemText], engines: set[str], scripts: tuple[str, ...]) -> set[str]:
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
