"""Connectives in discourse use and their PDTB classes, a task set by Pitler and Nenkova (2009).

A lexicon proposes phrases. The classifier tells "and" between clauses from "and" between nouns.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from sysselect.features.arrays import IntArray
from sysselect.features.discourse.document import Document, magnitude
from sysselect.features.discourse.linear import UNITS_PER_LOGIT, Classifier, Templates
from sysselect.features.discourse.senses import CLASSES

OTHER_USE = len(CLASSES)
"""This is the label of a phrase that is no connective where it stands."""

TEMPLATES = Templates.parse("""
    phrase@0 phrase@0+shape@0 phrase@0+word@-1 phrase@0+group@-1 phrase@0+word@after phrase@0+tag@after
    phrase@0+group@-1+group@after phrase@0+group@after+group@after:1 phrase@0+group@-2+group@-1
    phrase@0+suffix3@after phrase@0+phrase_end@after phrase@0+verb_ahead@after phrase@0+to_verb@after
    phrase@0+finite_ahead@0+finite_behind@0 phrase@0+verb_ahead@after+tag@any_previous_verb
    phrase@0+starts_unit@0 phrase@0+starts_unit@0+group@after phrase@0+starts_unit@0+phrase_end@after
    phrase@0+starts_unit@0+verb_in_unit@0 phrase@0+into_unit@0 phrase@0+word@unit_start
    phrase@0+word@next_verb phrase@0+word@first
    starts_unit@0+verb_in_unit@0 starts_unit@0+tag@0+tag@after group@-1+group@after into_unit@0+tag@0
    tag@0+phrase_end@after tag@after word@after word@-1 size@0+starts_unit@0
""")


@dataclass(frozen=True)
class Connective:
    """The tokens start:end, and their class as a place in `CLASSES`."""

    start: int
    end: int
    sense: int


class Phrases:
    """The phrases that can be connectives, in lower case with a space between tokens."""

    def __init__(self, phrases: Iterable[str]) -> None:
        """Index the `phrases` by their first word, with the longest first."""
        self.phrases = sorted(set(phrases))
        self._by_first_word: dict[str, list[list[str]]] = {}
        for words in sorted(map(str.split, self.phrases), key=len, reverse=True):
            self._by_first_word.setdefault(words[0], []).append(words)

    def matches(self, document: Document) -> IntArray:
        """Give the start and end [match, 2] of the longest phrases in the sentences of a `document`, in order."""
        spans = []
        end = 0
        for start, word in enumerate(document.words):
            if start < end:
                continue
            for words in self._by_first_word.get(word, ()):
                stop = start + len(words)
                if document.words[start:stop] == words and stop <= document.last[start] + 1:
                    spans.append((start, stop))
                    end = stop
                    break
        return np.array(spans, np.int64).reshape(-1, 2)


def connective_features(document: Document, spans: IntArray) -> IntArray:
    """Give the features [match, template] of the phrases at `spans` [match, 2] in a tagged, segmented `document`."""
    here = document.positions
    starts, ends = spans.T
    phrase = np.zeros(len(here), np.int64)
    phrase[starts] = [crc32(" ".join(document.words[start:end]).encode()) for start, end in spans]
    size = np.zeros(len(here), np.int64)
    size[starts] = ends - starts
    unit_start = np.maximum.accumulate(np.where(document.columns["starts_unit"], here, 0))
    verb = document.landmarks["next_verb"]
    verb_in_unit = (verb >= here) & (unit_start[verb] == unit_start)
    document = document.with_landmarks(after=here + size, unit_start=unit_start)
    document = document.with_columns(
        phrase=phrase, size=size, into_unit=magnitude(here - unit_start), verb_in_unit=verb_in_unit.astype(int)
    )
    return document.slots(TEMPLATES, starts)


def find_connectives(document: Document, lexicon: Phrases, classifier: Classifier) -> list[Connective]:
    """Find the phrases of a `lexicon` that a `classifier` takes for connectives in a tagged, segmented `document`."""
    spans = lexicon.matches(document)
    logits = classifier.scores(connective_features(document, spans)) / UNITS_PER_LOGIT
    sense_logits = logits[:, :OTHER_USE]
    # A phrase is a connective if all its senses together are likelier than another use.
    used = np.logaddexp.reduce(sense_logits, axis=1) > logits[:, OTHER_USE]
    senses = sense_logits[used].argmax(axis=1).tolist()
    return [Connective(start, end, sense) for (start, end), sense in zip(spans[used].tolist(), senses, strict=True)]
