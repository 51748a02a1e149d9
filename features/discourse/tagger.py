"""Penn Treebank tags, and the rough clause structure that they give in place of a parse."""

import numpy as np

from sysselect.features.arrays import BoolArray, IntArray
from sysselect.features.discourse.document import Document, magnitude
from sysselect.features.discourse.linear import NO_ROW, Classifier, Templates

FINITE_VERBS = ("MD", "VBD", "VBP", "VBZ")
VERBS = (*FINITE_VERBS, "VB", "VBG", "VBN")
MARKS = (",", ".", ":", "-LRB-", "-RRB-")
LINKS = ("CC", "TO", "WDT", "WP", "WP$", "WRB")
NOMINALS = ("NN", "NNS", "NNP", "NNPS", "CD", "FW")
MODIFIERS = ("JJ", "JJR", "JJS", "DT", "PDT", "PRP$", "POS", "HYPH", "$")
ADVERBS = ("RB", "RBR", "RBS", "RP")
GROUPS = (FINITE_VERBS, NOMINALS, MODIFIERS, ADVERBS)
TAGS = (
    *VERBS, *MARKS, *LINKS, *NOMINALS, *MODIFIERS, *ADVERBS, "IN", "PRP", "EX", "UH", "SYM", "LS", "``", "''",
)  # fmt: skip
# A coarser tag set, in which each group goes by its first tag.
_GROUP_NAMES = {name: group[0] for group in GROUPS for name in group}
GROUP_OF_TAG = np.array([TAGS.index(_GROUP_NAMES.get(name, name)) for name in TAGS])

# A finite verb may come before any mark, or elsewhere in the sentence. With none, the value is 0.
IN_CLAUSE = 2
IN_SENTENCE = 1

TEMPLATES = Templates.parse("""
    word@0 prefix1@0 prefix3@0 suffix1@0 suffix2@0 suffix3@0 suffix4@0 shape@0 shape@0+suffix2@0
    word@-2 word@-1 word@1 word@2 suffix2@-1 suffix2@1 suffix3@-1 suffix3@1
    shape@-1+shape@0 shape@0+shape@1 shape@-1+shape@0+shape@1
    word@-1+word@0 word@0+word@1 word@-1+suffix2@0 suffix2@0+word@1 word@-2+suffix2@0
""")


def tag_features(document: Document) -> IntArray:
    """Give the features [token, template] that tell the tags of a `document`."""
    return document.slots(TEMPLATES, document.positions)


def tag(document: Document, classifier: Classifier) -> Document:
    """Tag a `document` with a `classifier`: add each token's place in `TAGS`, and the verbs and marks around it."""
    tags = classifier.scores(tag_features(document)).argmax(axis=1)
    return _with_clauses(document.with_columns(tag=tags, group=GROUP_OF_TAG[tags]))


def has_tag(document: Document, *tags: str) -> BoolArray:
    """Tell which tokens of a tagged `document` have one of these `tags`."""
    return np.array([name in tags for name in TAGS])[document.columns["tag"]]


def _with_clauses(document: Document) -> Document:
    """Find the verbs that no punctuation parts from a token, and what comes after its noun phrase."""
    here = document.positions
    verbs = has_tag(document, *VERBS)
    next_verb = document.following(verbs)
    previous_verb = document.preceding(verbs)
    marks = has_tag(document, *MARKS)
    next_mark = document.following(marks)
    previous_mark = document.preceding(marks)
    finite = has_tag(document, *FINITE_VERBS)
    next_finite = document.following(finite)
    previous_finite = document.preceding(finite)
    outside_phrase = ~has_tag(document, *NOMINALS, *MODIFIERS, *ADVERBS, "PRP", "EX", "``", "''")
    after_phrase = document.following(outside_phrase)
    has_next = next_verb < next_mark
    has_previous = previous_verb > previous_mark
    tags = document.columns["tag"]
    groups = document.columns["group"]
    return document.with_landmarks(
        next_verb=np.where(has_next, next_verb, NO_ROW),
        previous_verb=np.where(has_previous, previous_verb, NO_ROW),
        any_previous_verb=previous_verb,
        next_mark=next_mark,
        previous_mark=previous_mark,
        before_phrase=document.preceding(outside_phrase),
    ).with_columns(
        to_verb=np.where(has_next, magnitude(next_verb - here), NO_ROW),
        from_verb=np.where(has_previous, magnitude(here - previous_verb), NO_ROW),
        to_mark=magnitude(next_mark - here),
        from_mark=magnitude(here - previous_mark),
        finite_ahead=np.select([next_finite < next_mark, next_finite <= document.last], [IN_CLAUSE, IN_SENTENCE]),
        finite_behind=np.select(
            [previous_finite > previous_mark, previous_finite >= document.first], [IN_CLAUSE, IN_SENTENCE]
        ),
        verb_ahead=np.where(has_next, tags.take(next_verb, mode="clip"), NO_ROW),
        phrase_end=np.where(after_phrase <= document.last, groups.take(after_phrase, mode="clip"), NO_ROW),
    )
