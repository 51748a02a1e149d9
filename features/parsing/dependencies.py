"""The spaCy back end: universal tags, and phrases read off the dependency tree."""

import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

from nltk import Tree

from sysselect.features.exceptions import InputError, MissingExtraError, import_extra
from sysselect.features.parsing.interface import ROOT, Parse, TaggedWords

Result = TypeVar("Result")

BATCH_SENTENCES = 128
"""The pipeline sees so many sentences at a time, which bounds its memory."""

_UNUSED_COMPONENTS = ["ner", "lemmatizer", "trainable_lemmatizer"]
_PHRASES = {"VERB": "VP", "AUX": "VP", "NOUN": "NP", "PROPN": "NP", "PRON": "NP"}
# Relations of words that are part of a name or a compound; pnc is the German treebank's.
_INSIDE_A_NAME = {"compound", "flat", "fixed", "pnc"}


class SpacyParser:
    """Parses with a spaCy pipeline that has a dependency parser."""

    score_names = ()

    def __init__(self, model: str) -> None:
        """Load the pipeline `model`, which is the name of an installed one or a path."""
        spacy = import_extra("spacy", "spacy")
        if not (spacy.util.is_package(model) or Path(model).exists()):
            if not model.isidentifier():
                raise InputError(f"there is no spaCy pipeline at {model}")
            raise MissingExtraError(
                f"the spaCy pipeline {model} is not installed; run: python -m spacy download {model}"
            )
        try:
            self._pipeline = spacy.load(model, exclude=_UNUSED_COMPONENTS)
        except Exception as error:  # each component reads its own files, and fails in its own way
            raise InputError(f"cannot load {model} as a spaCy pipeline: {error}") from error
        if not self._pipeline.has_pipe("parser"):
            raise InputError(f"the spaCy pipeline {model} has no dependency parser")
        if not self._pipeline("a").has_annotation("POS"):
            raise InputError(f"the spaCy pipeline {model} gives no universal part-of-speech tags")
        self.language: str = self._pipeline.lang
        # A pipeline adds to its vocabulary and caches as it works, so threads take turns.
        self._lock = threading.Lock()

    def parse(self, sentences: Sequence[str]) -> Iterator[Parse]:
        """Analyse each of the raw `sentences`."""
        return self._analyse(sentences, _parse_of)

    def tag(self, sentences: Sequence[str]) -> Iterator[TaggedWords]:
        """Tag the words of each of the raw `sentences`, without the dependency parser."""
        return self._analyse(sentences, _tagged_words_of, disable=["parser"])

    def _analyse(
        self, sentences: Sequence[str], read: Callable[[Any], Result], disable: Sequence[str] = ()
    ) -> Iterator[Result]:
        """Run the pipeline, and `read` each document while the vocabulary that it refers to is still locked."""
        for start in range(0, len(sentences), BATCH_SENTENCES):
            # spaCy makes a token of any spacing other than a single space.
            batch = [" ".join(sentence.split()) for sentence in sentences[start : start + BATCH_SENTENCES]]
            with self._lock:
                results = [read(doc) for doc in self._pipeline.pipe(batch, batch_size=BATCH_SENTENCES, disable=disable)]
            yield from results


def _parse_of(doc: Any) -> Parse:
    return Parse([token.text for token in doc], [token.pos_ for token in doc], phrase_tree(doc))


def _tagged_words_of(doc: Any) -> TaggedWords:
    return [(token.text, token.pos_) for token in doc]


def phrase_tree(doc: Any) -> Tree | None:
    """Read a tree of phrases off the dependencies of spaCy's document `doc`; an empty one has no tree.

    Each verb, noun or pronoun, and any other word that has dependents, heads a phrase of them all.
    Auxiliaries head VPs as in the Penn Treebank, so the count does not depend on whether a language's
    treebank hangs the verb on the auxiliary or the reverse. Crossing dependencies reorder the leaves.
    """
    tags = [Tree(token.pos_, [token.text]) for token in doc]
    labels = [_phrase_label(token) for token in doc]
    nodes = [Tree(label, []) if label else tag for label, tag in zip(labels, tags, strict=True)]
    root = Tree(ROOT, [])
    for token in doc:
        if labels[token.i]:
            nodes[token.i].append(tags[token.i])
        parent = root if token.head.i == token.i else nodes[token.head.i]
        parent.append(nodes[token.i])
    return root or None


def _phrase_label(token: Any) -> str | None:
    """Name the phrase that a token heads, if it heads one."""
    if token.pos_ in _PHRASES and token.dep_.partition(":")[0] not in _INSIDE_A_NAME:
        return _PHRASES[token.pos_]
    return f"{token.pos_}P" if token.n_lefts or token.n_rights else None
