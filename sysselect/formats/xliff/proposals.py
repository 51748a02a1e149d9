"""The translations that a unit carries beside its target: <alt-trans> in XLIFF 1.2, and <mtc:match> in XLIFF 2.

Each origin is a system. It gets a copy of its units with the proposals as their targets, as if it had its own file.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import count

from sysselect.features.text.tags import same_language, standard_tag
from sysselect.formats.names import respell
from sysselect.formats.xliff.file import XliffFile, XliffSegment, sentence_sources, sentences
from sysselect.formats.xliff.inline import compact
from sysselect.formats.xliff.namespaces import PHRASE
from sysselect.formats.xliff.status import clear_status
from sysselect.formats.xliff.targets import copy_target, ensure_target, wrap_only_sentence
from sysselect.formats.xml import XML_LANG, Element, local_name, within_limit

MATCHES = "{urn:oasis:names:tc:xliff:matches:2.0}"
SENTENCE_MARK = re.compile(r"</?mrk\b[^>]*>")

_NO_PROPOSALS = ("previous-version", "rejected", "reference")
_MEMORY = re.compile(r"(?<![a-z])tmx?(?![a-z])|memory|fuzzy", re.IGNORECASE)
_QUALITY = re.compile(r"\d+(?:\.\d+)?")

Proposals = dict[str, Element]
"""One origin's targets for a segment, by the id of their sentence. The id of the whole segment is empty."""


def proposal_files(files: Mapping[str, XliffFile], language: str | None, known: Sequence[str]) -> dict[str, XliffFile]:
    """Give a file for each origin of proposals in the target `language`, spelled as a `known` system if it is one.

    Engines' files often carry the same proposals from the project's file. They are one system unless they differ.
    A name that one of the `files` has gets a number.
    """
    by_origin: dict[str, dict[str, XliffFile]] = defaultdict(dict)
    for name in sorted(files):
        for origin, file in _by_origin(files[name], language).items():
            by_origin[origin][name] = file
    found: dict[str, XliffFile] = {}
    origins = sorted(by_origin)
    for origin, copies in zip(respell(origins, known), (by_origin[each] for each in origins), strict=True):
        merged = _merged(list(copies.values()))
        named = {origin: merged} if merged else {f"{origin} ({name})": file for name, file in copies.items()}
        for name, file in named.items():
            numbered = (f"{name} {number}" for number in count(2))
            taken = files.keys() | found.keys()
            found[next(each for each in numbered if each not in taken) if name in taken else name] = file
    return found


def _merged(copies: Sequence[XliffFile]) -> XliffFile | None:
    """Give one file with the proposals of all, or None if two have different ones for a segment."""
    segments: dict[str, XliffSegment] = {}
    for key, segment in (each for copy in copies for each in copy.segments.items()):
        if key not in segments or not segments[key].text:
            segments[key] = segment
        elif segment.text and segment.text != segments[key].text:
            return None
    return replace(copies[0], segments=segments)


def _by_origin(file: XliffFile, language: str | None) -> dict[str, XliffFile]:
    units: dict[Element, dict[str, XliffSegment]] = defaultdict(dict)
    for key, segment in file.segments.items():
        if segment.translatable and not segment.is_bare_unit:
            units[segment.unit][key] = segment
    by_origin: dict[str, dict[str, XliffSegment]] = defaultdict(dict)
    for unit, segments in units.items():
        proposals = {key: _proposals(segment, language) for key, segment in segments.items()}
        for origin in {origin for each in proposals.values() for origin in each}:
            copy = deepcopy(unit)
            elements = copy.findall("{*}segment") or [copy]
            for (key, segment), element in zip(segments.items(), elements, strict=True):
                by_origin[origin][key] = version = replace(segment, element=element)
                _propose(version, proposals[key].get(origin, {}))
                within_limit(file.file, segment.element, version.text)
    return {origin: replace(file, segments=segments) for origin, segments in by_origin.items()}


def _proposals(segment: XliffSegment, language: str | None) -> dict[str, Proposals]:
    """Give a segment's proposals by their origin. An origin's further ones are numbered."""
    found: dict[str, Proposals] = defaultdict(dict)
    seen = set()
    uses: Counter[tuple[str, str]] = Counter()
    for holder, target in _offers(segment.unit):
        origin = (holder.get("origin") or holder.get("tool-id") or holder.get("type") or "").strip() or "proposal"
        sentence = holder.get("mid", "")
        offer = (origin, sentence, compact(target))
        if offer not in seen and _translates(holder, segment) and _is_in(language, target, holder):
            seen.add(offer)
            uses[origin, sentence] += 1
            number = uses[origin, sentence]
            found[origin if number == 1 else f"{origin} {number}"][sentence] = target
    return found


def has_proposals(segment: XliffSegment) -> bool:
    """Tell whether the unit of a `segment` offers any translation beside its target."""
    return not segment.is_bare_unit and any(True for _ in _offers(segment.unit))


def differs_from_proposals(segment: XliffSegment) -> bool:
    """Tell whether a `segment` has a translation that its unit does not offer, whole or sentence by sentence."""
    parts = list(sentences(segment.target).values()) or [segment.target]
    known = [[], _words(segment.source), *offered_words(segment)]
    return _words(segment.target) not in known and any(_words(part) not in known for part in parts)


def offered_words(segment: XliffSegment) -> list[list[str]]:
    """Give the words of each translation that the unit of a `segment` offers."""
    return [_words(target) for _, target in _offers(segment.unit)]


def _words(element: Element | None) -> list[str]:
    return SENTENCE_MARK.sub("", compact(element)).split()


def _offers(unit: Element) -> Iterator[tuple[Element, Element]]:
    """Give each target that a unit offers as a translation, after the element that holds it."""
    for holder in [*unit.iterfind("{*}alt-trans"), *unit.iterfind(f"{MATCHES}matches/{MATCHES}match")]:
        if holder.get("alttranstype") not in _NO_PROPOSALS and holder.get("reference") != "yes":
            yield from ((holder, target) for target in holder.iterfind("{*}target") if compact(target).strip())


def _translates(holder: Element, segment: XliffSegment) -> bool:
    """Tell whether a proposal is for this very source. A memory's fuzzy match translates another text."""
    sentence = holder.get("mid")
    wanted = sentence_sources(segment.segmented_source).get(sentence) if sentence else compact(segment.source).split()
    own_source = holder.find("{*}source")
    if own_source is not None:
        return compact(own_source).split() == wanted
    return wanted is not None and not _is_fuzzy(holder)


def _is_fuzzy(holder: Element) -> bool:
    """Tell a memory's match of under 100%. Beside an engine's text, the figure is only the tool's rating."""
    quality = _QUALITY.match(holder.get("match-quality") or _quality_in_phrase(holder.getparent()))
    if quality and _MEMORY.search(holder.get("origin", "")):
        # Some tools write a share, and others a percentage.
        return float(quality[0]) < 100 and not 1 <= float(quality[0]) < 2
    return holder.find("{*}target[@state-qualifier='fuzzy-match']") is not None


def _quality_in_phrase(unit: Element) -> str:
    """Give the score that a unit of Phrase has for its memory's proposal, or 0 if the score is of another text."""
    if PHRASE + "gross-score" not in unit.attrib:
        return ""
    return unit.get(PHRASE + "gross-score") if unit.get(PHRASE + "trans-origin") == "tm" else "0"


def _is_in(language: str | None, target: Element, holder: Element) -> bool:
    tag = standard_tag(target.get(XML_LANG) or holder.get(XML_LANG))
    return not (tag and language) or same_language(tag, language)


def _empty(element: Element) -> None:
    element.text = None
    del element[:]


def _propose(version: XliffSegment, proposals: Proposals) -> None:
    """Put proposals in the place of a copied segment's own target, and of all that is said about that."""
    if version.target is not None:
        _empty(version.target)
    clear_status(version)
    if not proposals:
        return
    target = ensure_target(version.element)
    if "" in proposals:
        copy_target(target, proposals[""])
        if local_name(version.element) == "trans-unit" and not sentences(target):
            wrap_only_sentence(version)
        return
    copy_target(target, version.segmented_source)
    for key, mark in sentences(target).items():
        _empty(mark)
        if key in proposals:
            copy_target(mark, sentences(proposals[key]).get(key, proposals[key]))
