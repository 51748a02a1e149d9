"""Cutting sentences into elementary discourse units (EDUs): one decision before each token."""

import numpy as np

from sysselect.features.arrays import IntArray
from sysselect.features.discourse.document import Document
from sysselect.features.discourse.linear import UNITS_PER_LOGIT, Classifier, Templates

# The log odds above which a unit starts: chosen for F1 on the development documents.
THRESHOLD = -0.5

TEMPLATES = Templates.parse("""
    word@-2 word@-1 word@0 word@1 tag@-2 tag@-1 tag@0 tag@1 suffix3@0 suffix3@-1 prefix3@-1
    word@-2+word@-1 word@-1+word@0 word@0+word@1 shape@-1+shape@0 shape@-1+shape@0+shape@1
    tag@-1+tag@0 tag@0+tag@1 tag@-2+tag@-1 word@-1+tag@0 tag@-1+word@0 word@0+tag@1 tag@0+word@1
    word@0+suffix3@1 group@-1+suffix2@0 word@-2+group@-1+group@0 word@-1+word@0+group@1
    group@-2+group@-1+group@0 group@-1+group@0+group@1 group@0+group@1+group@2
    group@-1+word@0+group@1 word@0+group@1+group@2 group@-2+group@-1+word@0
    group@-2+group@-1+group@0+group@1 group@-1+group@0+group@1+group@2
    word@0+verb_ahead@0 word@0+to_verb@0 word@0+phrase_end@1 word@0+from_verb@0
    word@0+finite_ahead@0+finite_behind@0 word@-1+finite_ahead@0+finite_behind@0
    group@-1+group@0+finite_ahead@0+finite_behind@0 group@0+to_verb@0+from_verb@0
    word@-1+phrase_end@0 group@-1+group@0+phrase_end@0 group@-1+group@0+phrase_end@1
    group@-1+to_verb@0+from_verb@-1 group@-1+verb_ahead@0+tag@previous_verb
    group@0+verb_ahead@0+tag@previous_verb word@previous_verb+group@0 word@previous_verb+phrase_end@0
    word@any_previous_verb+group@-1 word@next_verb+group@-1 word@next_verb+group@0
    group@0+word@before_phrase group@0+group@-1+group@before_phrase
    word@-1+word@first word@-1+tag@first+finite_behind@0 word@-1+from_mark@-1+from_verb@-1
    word@-1+to_mark@0+word@next_mark word@0+to_mark@0 word@0+from_mark@0
    word@-1+group@0+group@next_mark:1 word@-1+word@clause_start word@-1+group@clause_start+group@0
    word@-1+group@clause_start+verb_ahead@clause_start word@0+shape@1+word@2
""")


def break_features(document: Document) -> tuple[IntArray, IntArray]:
    """Give the tokens of a tagged `document` that do not start a sentence, and their features."""
    at = np.flatnonzero(~document.sentence_starts)
    clause_start = np.roll(document.landmarks["previous_mark"], 1) + 1
    return at, document.with_landmarks(clause_start=clause_start).slots(TEMPLATES, at)


def segment(document: Document, classifier: Classifier) -> Document:
    """Cut a tagged `document` with a `classifier`. The new column `starts_unit` is 1 where an EDU starts."""
    at, slots = break_features(document)
    stay, cut = classifier.scores(slots).T
    starts = np.ones(len(document.words), np.int64)
    starts[at] = cut - stay > THRESHOLD * UNITS_PER_LOGIT
    return document.with_columns(starts_unit=starts)
