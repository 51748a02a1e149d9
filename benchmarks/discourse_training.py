"""Fitting the discourse models on annotated documents."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from gum import Annotated

from sysselect.features.arrays import FloatArray, IntArray
from sysselect.features.arrays.kernels import kernel
from sysselect.features.discourse.analyser import Analyser
from sysselect.features.discourse.connectives import OTHER_USE, Phrases, connective_features
from sysselect.features.discourse.document import Document
from sysselect.features.discourse.linear import SLOT_BITS, UNITS_PER_LOGIT, Classifier
from sysselect.features.discourse.rst import Action, Stack
from sysselect.features.discourse.segmenter import break_features, segment
from sysselect.features.discourse.tagger import TAGS, tag, tag_features

FOLDS = 6
EPOCHS = 10
INITIAL_SQUARES = 0.1
"""AdaGrad divides by the root of the summed squares of gradients, so they must not start at zero."""
MIN_GRADIENT = 0.01
"""Skipping smaller gradients leaves most weights at zero, so they collide less and compress well."""
MAX_WEIGHT = 127
"""Weights are stored as signed bytes."""


class Learning(NamedTuple):
    """The learning rate, and the share of features that are hidden at each step."""

    rate: float
    dropout: float


TAGGING = Learning(rate=0.3, dropout=0.2)
DISCOURSE = Learning(rate=0.03, dropout=0.3)
"""These were chosen on GUM's dev split."""

Examples = tuple[IntArray, IntArray]
"""Features [instance, template] and labels [instance]."""


def train(corpus: Sequence[Annotated]) -> Analyser:
    """Fit each model to a `corpus` as the cross-fitted models before it see it, so that it meets their errors."""
    plain = [Document.of(gold.sentences) for gold in corpus]
    lexicon = _connective_phrases(plain, corpus)
    tagger, tagged = _cross_fit(tag, plain, list(map(_tags, plain, corpus)), len(TAGS), TAGGING)
    segmenter, segmented = _cross_fit(segment, tagged, list(map(_breaks, tagged, corpus)), 2, DISCOURSE)
    parser = fit(list(map(_actions, tagged, corpus)), len(Action), DISCOURSE)
    uses = [_uses(document, gold, lexicon) for document, gold in zip(segmented, corpus, strict=True)]
    disambiguator = fit(uses, OTHER_USE + 1, DISCOURSE)
    return Analyser(tagger, segmenter, disambiguator, parser, lexicon)


def _connective_phrases(documents: Sequence[Document], corpus: Sequence[Annotated]) -> Phrases:
    """Collect the first, and mostly only, part of each gold connective."""
    phrases = []
    for document, gold in zip(documents, corpus, strict=True):
        for spans in gold.connectives:
            start, end = spans[0]
            phrases.append(" ".join(document.words[start:end]))
    return Phrases(phrases)


def fit(examples: Sequence[Examples], classes: int, settings: Learning) -> Classifier:
    """Fit a logistic regression of so many `classes` to `examples`, by AdaGrad with these `settings`."""
    slots = np.concatenate([slots for slots, _ in examples])
    labels = np.concatenate([labels for _, labels in examples])
    weights = _descend(slots, labels, classes, settings.rate, settings.dropout, np.random.default_rng(0))
    return Classifier(np.rint(weights * UNITS_PER_LOGIT).clip(-MAX_WEIGHT, MAX_WEIGHT).astype(np.int8))


@kernel
def _descend(
    slots: IntArray, labels: IntArray, classes: int, rate: float, dropout: float, random: np.random.Generator
) -> FloatArray:
    weights = np.zeros(2**SLOT_BITS + classes - 1)
    squares = np.full(len(weights), INITIAL_SQUARES)
    for _ in range(EPOCHS):
        for instance in random.permutation(len(labels)):
            kept = slots[instance][random.random(slots.shape[1]) >= dropout]
            logits = np.zeros(classes)
            for slot in kept:
                for label in range(classes):
                    logits[label] += weights[slot + label]
            gradient = np.exp(logits - logits.max())
            gradient /= gradient.sum()
            gradient[labels[instance]] -= 1
            for label in np.flatnonzero(np.abs(gradient) > MIN_GRADIENT):
                for slot in kept:
                    squares[slot + label] += gradient[label] ** 2
                    weights[slot + label] -= rate * gradient[label] / np.sqrt(squares[slot + label])
    return weights * (1 - dropout)


def _cross_fit(
    annotate: Callable[[Document, Classifier], Document],
    documents: list[Document],
    examples: list[Examples],
    classes: int,
    settings: Learning,
) -> tuple[Classifier, list[Document]]:
    """Fit a classifier on all the documents, and annotate each document with another that never saw it."""
    models = [
        fit([example for number, example in enumerate(examples) if number % FOLDS != fold], classes, settings)
        for fold in range(FOLDS)
    ]
    annotated = [annotate(document, models[number % FOLDS]) for number, document in enumerate(documents)]
    return fit(examples, classes, settings), annotated


def _tags(document: Document, gold: Annotated) -> Examples:
    return tag_features(document), np.array([TAGS.index(name) for name in gold.tags])


def _breaks(document: Document, gold: Annotated) -> Examples:
    at, slots = break_features(document)
    return slots, gold.starts_unit[at]


def _uses(document: Document, gold: Annotated, lexicon: Phrases) -> Examples:
    """Label each match of the lexicon. A discontinuous connective is learnt by its first part, to count once."""
    senses = {spans[0]: senses[0] for spans, senses in gold.connectives.items()}
    matches = lexicon.matches(document)
    labels = [senses.get((start, end), OTHER_USE) for start, end in matches.tolist()]
    return connective_features(document, matches), np.array(labels, np.int64)


def _actions(document: Document, gold: Annotated) -> Examples:
    """List the steps that build the gold tree, wherever a join is possible."""
    joins = {(join.start, join.middle, join.end): join.nuclearity for join in gold.tree}
    stack = Stack(document.with_columns(starts_unit=gold.starts_unit))
    slots = []
    labels = []
    while len(stack.joins) < len(joins):
        action = Action.SHIFT
        if stack.top_two:
            action = joins.get(stack.top_two, Action.SHIFT)
            slots.append(stack.features())
            labels.append(action)
        stack.apply(action)
    return np.concatenate(slots), np.array(labels)
