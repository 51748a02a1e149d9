"""Parse statistics and tags of whole texts (section 4.3 of the 2011 sentence selection paper)."""

from collections.abc import Sequence

import numpy as np

from sysselect.features.arrays import FloatArray
from sysselect.features.parsing.interface import Parse, Parser, TaggedWords, bare_label, joint_scores
from sysselect.features.text.sentences import split_sentences

MAX_TEXT_CHARACTERS = 10_000
"""Only so much of a text is read: far more than a paragraph, and a bound on the cost of a runaway output."""

TREE_STATISTICS = ("vps", "nps", "depth", "failed")


def parse_statistics(parser: Parser, texts: Sequence[str], language: str | None) -> dict[str, FloatArray]:
    """One finite value [text] for each of TREE_STATISTICS and of the parser's `score_names`.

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
    """The (word, tag) pairs of each text, up to MAX_TEXT_CHARACTERS. `is_noun` reads the tags."""
    sentences, members = _distinct_sentences(texts, language)
    by_sentence = list(parser.tag(sentences))
    return [[pair for index in indices for pair in by_sentence[index]] for indices in members]


def _distinct_sentences(texts: Sequence[str], language: str | None) -> tuple[list[str], list[list[int]]]:
    """The distinct sentences, with spacing normalised, and each text's positions among them."""
    ids: dict[str, int] = {}
    members = {
        text: [
            ids.setdefault(" ".join(sentence.split()), len(ids))
            for sentence in split_sentences(text[:MAX_TEXT_CHARACTERS], language)
        ]
        for text in dict.fromkeys(texts)
    }
    return list(ids), [members[text] for text in texts]


def _tree_statistics(parse: Parse) -> dict[str, float]:
    """Depth is the number of levels of phrases; the root and the tags are not phrases."""
    labels: list[str] = []
    depth, level = 0, [parse.tree] if parse.tree is not None else []
    while level := [child for node in level for child in node if not isinstance(child[0], str)]:
        labels += [bare_label(phrase.label()) for phrase in level]
        depth += 1
    return {"vps": labels.count("VP"), "nps": labels.count("NP"), "depth": depth, "failed": parse.tree is None}
