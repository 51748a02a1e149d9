"""Parse statistics and tags of whole texts (section 4.3 of the 2011 sentence selection paper)."""

from collections.abc import Sequence

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.parsing.interface import Parse, Parser, TaggedWords, bare_label, joint_scores
from sysselect.features.parsing.treebank import is_tag
from sysselect.features.text.sentences import split_sentences

MAX_TEXT_CHARACTERS = 10_000
"""Only so much of a text is read: far more than a paragraph, and a bound on the cost of a runaway output."""

TREE_STATISTICS = ("vps", "nps", "depth", "failed")


def parse_statistics(parser: Parser, texts: Sequence[str], language: str | None) -> dict[str, FloatArray]:
    """Give `texts` in a `language` one finite value each for TREE_STATISTICS and the `score_names` of a `parser`.

    A text's sentences are combined by `joint_scores`. `failed` counts those without a tree; a blank text
    counts as one, as does whatever follows MAX_TEXT_CHARACTERS. Each distinct sentence is parsed once.
    """
    sentences, members = _distinct_sentences(texts, language)
    by_sentence = [{**_tree_statistics(parse), **parse.scores} for parse in parser.parse(sentences)]
    names = (*TREE_STATISTICS, *parser.score_names)
    rows = [joint_scores([by_sentence[index] for index in indices], names) for indices in members]
    columns: dict[str, FloatArray] = {name: np.array([row[name] for row in rows], float) for name in names}
    columns["failed"] += [len(text) > MAX_TEXT_CHARACTERS for text in texts]
    return columns


def tagged_words(parser: Parser, texts: Sequence[str], language: str | None) -> list[TaggedWords]:
    """Give the (word, tag) pairs that a `parser` finds in each of the `texts` in a `language`.

    Only MAX_TEXT_CHARACTERS of a text are read. `is_noun` interprets the tags.
    """
    sentences, members = _distinct_sentences(texts, language)
    by_sentence = list(parser.tag(sentences))
    return [[pair for index in indices for pair in by_sentence[index]] for indices in members]


def _distinct_sentences(texts: Sequence[str], language: str | None) -> tuple[list[str], list[list[int]]]:
    """Give the distinct sentences, with spacing normalised, and each text's positions among them."""
    ids: dict[str, int] = {}
    members = {}
    for text in dict.fromkeys(texts):
        sentences = split_sentences(text[:MAX_TEXT_CHARACTERS], language)
        members[text] = [ids.setdefault(" ".join(sentence.split()), len(ids)) for sentence in sentences]
    return list(ids), [members[text] for text in texts]


def _tree_statistics(parse: Parse) -> dict[str, float]:
    """Count a sentence's phrases, and their levels as its depth. The root and the tags are not phrases."""
    labels: list[str] = []
    depth = 0
    level = [] if parse.tree is None else [parse.tree]
    while level := [child for node in level for child in node if not is_tag(child)]:
        labels += [bare_label(phrase.label()) for phrase in level]
        depth += 1
    return {"vps": labels.count("VP"), "nps": labels.count("NP"), "depth": depth, "failed": parse.tree is None}
