"""Fitting the discourse models on annotated documents."""

from collections.abc import Callable, Sequence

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
# Skipping smaller gradients leaves most weights at zero, so they collide less and compress well.
MIN_GRADIENT = 0.01
# The learning rate, and the share of features hidden at each step; DISCOURSE was chosen on GUM's dev split.
TAGGING = 0.3, 0.2
DISCOURSE = 0.03, 0.3

# Features [instance, template] and labels [instance].
Examples = tuple[IntArray, IntArray]


def train(corpus: Sequence[Annotated]) -> Analyser:
    """Fit each model on the cross-fitted output of those before it, so that it meets their usual errors."""
    plain = [Document.of(gold.sentences) for gold in corpus]
    pairs = list(zip(plain, corpus, strict=True))
    lexicon = Phrases(
        " ".join(document.words[slice(*spans[0])]) for document, gold in pairs for spans in gold.connectives
    )
    tagger, tagged = _cross_fit(tag, plain, [_tags(*pair) for pair in pairs], len(TAGS), TAGGING)
    pairs = list(zip(tagged, corpus, strict=True))
    segmenter, segmented = _cross_fit(segment, tagged, [_breaks(*pair) for pair in pairs], 2, DISCOURSE)
    parser = fit([_actions(*pair) for pair in pairs], len(Action), DISCOURSE)
    uses = [_uses(*pair, lexicon) for pair in zip(segmented, corpus, strict=True)]
    return Analyser(tagger, segmenter, fit(uses, OTHER_USE + 1, DISCOURSE), parser, lexicon)


def fit(examples: Sequence[Examples], classes: int, settings: tuple[float, float]) -> Classifier:
    """Logistic regression by AdaGrad with feature dropout, rounded to bytes."""
    slots, labels = map(np.concatenate, zip(*examples, strict=True))
    weights = _descend(slots, labels, classes, *settings, np.random.default_rng(0))
    return Classifier(np.rint(weights * UNITS_PER_LOGIT).clip(-127, 127).astype(np.int8))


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
    settings: tuple[float, float],
) -> tuple[Classifier, list[Document]]:
    """A classifier fitted on all the documents, and each document annotated by one that never saw it."""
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
    """A discontinuous connective is learnt by its first part, so that it counts once."""
    senses = {spans[0]: senses[0] for spans, senses in gold.connectives.items()}
    matches = lexicon.matches(document)
    labels = [senses.get((start, end), OTHER_USE) for start, end in matches.tolist()]
    return connective_features(document, matches), np.array(labels, np.int64)


def _actions(document: Document, gold: Annotated) -> Examples:
    """The steps that build the gold tree, wherever a join is possible."""
    joins = {(join.start, join.middle, join.end): join.nuclearity for join in gold.tree}
    stack = Stack(document.with_columns(starts_unit=gold.starts_unit))
    slots, labels = [], []
    while len(stack.joins) < len(joins):
        action = Action.SHIFT
        if stack.top_two:
            action = joins.get(stack.top_two, Action.SHIFT)
            slots.append(stack.features())
            labels.append(action)
        stack.apply(action)
    return np.concatenate(slots), np.array(labels)
