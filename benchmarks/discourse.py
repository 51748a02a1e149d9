"""Quality and speed of the English discourse models on GUM, from tokenised sentences alone.

python benchmarks/discourse.py GUM_FOLDER [--split dev] [--refit]
"""

import argparse
import time
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from discourse_training import train
from gum import Annotated, Spans, read_split

from sysselect.features.discourse import NAMES, discourse_counts
from sysselect.features.discourse.analyser import SHIPPED, Analyser, DiscourseParse, shipped_analyser
from sysselect.features.discourse.connectives import Connective
from sysselect.features.discourse.document import Document
from sysselect.features.discourse.rst import Action, Join, parse
from sysselect.features.discourse.tagger import TAGS, has_tag


@dataclass
class Tally:
    """Precision, recall and F1, micro-averaged over documents."""

    right: int = 0
    found: int = 0
    wanted: int = 0

    def add(self, found: Iterable[Hashable], wanted: Iterable[Hashable]) -> None:
        """Count the items that were `found` in one document against those that were `wanted`."""
        found = set(found)
        wanted = set(wanted)
        self.right += len(found & wanted)
        self.found += len(found)
        self.wanted += len(wanted)

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.right / (self.found + self.wanted)

    def __str__(self) -> str:
        precision = self.right / self.found
        recall = self.right / self.wanted
        return f"F1 {self.f1:.3f}  precision {precision:.3f}  recall {recall:.3f}  of {self.wanted}"


def spans_of(connective: Connective) -> Spans:
    """Give a `connective` as the gold ones are given: as its spans, of which it has one."""
    return ((connective.start, connective.end),)


def token_scores(analyses: list[DiscourseParse], corpus: list[Annotated]) -> dict[str, Tally]:
    """Score the tags, pronouns, connectives and breaks of `analyses` against the gold `corpus`.

    A connective is right only with exactly the gold tokens, so a discontinuous one never is.
    """
    tags = Tally()
    pronouns = Tally()
    connectives = Tally()
    breaks = Tally()
    for analysis, gold in zip(analyses, corpus, strict=True):
        document = analysis.document
        tags.add(enumerate(TAGS[number] for number in document.columns["tag"]), enumerate(gold.tags))
        pronouns.add(np.flatnonzero(has_tag(document, "PRP")), np.flatnonzero(np.array(gold.tags) == "PRP"))
        connectives.add(map(spans_of, analysis.connectives), gold.connectives)
        inside = ~document.sentence_starts
        breaks.add(np.flatnonzero(document.columns["starts_unit"][inside]), np.flatnonzero(gold.starts_unit[inside]))
    return {"tags": tags, "pronouns": pronouns, "connectives": connectives, "EDU breaks": breaks}


def class_accuracy(analyses: list[DiscourseParse], corpus: list[Annotated]) -> float:
    """Give the share of the rightly found connectives in `analyses` whose class is among those in the `corpus`."""
    right = []
    for analysis, gold in zip(analyses, corpus, strict=True):
        for found in analysis.connectives:
            if spans_of(found) in gold.connectives:
                right.append(found.sense in gold.connectives[spans_of(found)])
    return float(np.mean(right))


def right_branching(bounds: list[int]) -> list[Join]:
    """Build a chain over the spans between these `bounds`, with the commonest nuclearity."""
    return [Join(start, middle, bounds[-1], Action.NS) for start, middle in pairwise(bounds[:-1])]


def right_branching_by_sentence(document: Document) -> list[Join]:
    """Build a chain within each sentence of a `document`, then a chain of sentences."""
    opens = document.sentence_starts[document.columns["starts_unit"] == 1]
    bounds = [*np.flatnonzero(opens).tolist(), len(opens)]
    inner = [join for start, end in pairwise(bounds) for join in right_branching([*range(start, end + 1)])]
    return inner + right_branching(bounds)


def inner_nodes(tree: list[Join]) -> list[tuple[int, int, str]]:
    """List the constituents of a `tree` for original Parseval: inner nodes, labelled NN, NS or SN."""
    return [(join.start, join.end, join.nuclearity.name) for join in tree]


def child_nodes(tree: list[Join]) -> Iterator[tuple[int, int, str]]:
    """List the constituents of a `tree` for RST-Parseval: all nodes but the root, leaves too, labelled N or S."""
    for join in tree:
        yield join.start, join.middle, join.nuclearity.name[0]
        yield join.middle, join.end, join.nuclearity.name[1]


def tree_scores(analyser: Analyser, analyses: list[DiscourseParse], corpus: list[Annotated]) -> dict[str, list[float]]:
    """Score the parser of an `analyser` and two baselines, on the tags of `analyses` and the EDUs of the `corpus`.

    Each gets its span and nuclearity F1 by original Parseval, then by RST-Parseval.
    """
    documents = [
        analysis.document.with_columns(starts_unit=gold.starts_unit)
        for analysis, gold in zip(analyses, corpus, strict=True)
    ]
    parses = {
        "parser": [parse(document, analyser.parser) for document in documents],
        "right-branching": [right_branching([*range(gold.starts_unit.sum() + 1)]) for gold in corpus],
        "right-branching by sentence": [right_branching_by_sentence(document) for document in documents],
    }
    scores: dict[str, list[float]] = {name: [] for name in parses}
    for name, trees in parses.items():
        for nodes in (inner_nodes, child_nodes):
            spans = Tally()
            nuclearity = Tally()
            for tree, gold in zip(trees, corpus, strict=True):
                spans.add((node[:2] for node in nodes(tree)), (node[:2] for node in nodes(gold.tree)))
                nuclearity.add(nodes(tree), nodes(gold.tree))
            scores[name] += [spans.f1, nuclearity.f1]
    return scores


def gold_counts(gold: Annotated) -> dict[str, int]:
    """Give the counts that a `gold` document would get if the models made no mistakes."""
    tags = np.array([TAGS.index(name) for name in gold.tags])
    document = Document.of(gold.sentences).with_columns(tag=tags, starts_unit=gold.starts_unit)
    connectives = [Connective(*spans[0], senses[0]) for spans, senses in gold.connectives.items()]
    return DiscourseParse(document, connectives, gold.tree).counts()


def print_counts(analyses: list[DiscourseParse], corpus: list[Annotated]) -> None:
    """Compare the counts of `analyses` with those of the `corpus`, as rates, since length alone would correlate."""
    found = np.array([list(analysis.counts().values()) for analysis in analyses])
    wanted = np.array([list(gold_counts(gold).values()) for gold in corpus])
    lengths = np.array([len(gold.tags) for gold in corpus])
    print(f"\n{'counts':14}{'found':>7}{'gold':>7}  Pearson r of the documents' rates")
    for name, ours, theirs in zip(NAMES, found.T, wanted.T, strict=True):
        correlation = np.corrcoef(ours / lengths, theirs / lengths)[0, 1]
        print(f"{name:14}{ours.sum():7}{theirs.sum():7}  {correlation:.2f}")


def tokens_per_second(documents: list[list[str]]) -> float:
    """Time `discourse_counts` on `documents`, tokenising included, once the models are loaded."""
    discourse_counts(["It loads the models, and then it runs."])
    started = time.process_time()
    for sentences in documents:
        discourse_counts(sentences)
    seconds = time.process_time() - started
    return sum(len(sentence.split()) for sentences in documents for sentence in sentences) / seconds


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gum", type=Path, help="the folder that holds train, dev and test")
    options.add_argument("--split", choices=("dev", "test"), default="test")
    options.add_argument("--refit", action="store_true", help="first refit the shipped parameters on train")
    arguments = options.parse_args()
    for split in ("train", arguments.split):
        if not any((arguments.gum / split).glob("*.txt")):
            options.error(f"no GUM documents in {arguments.gum / split}")
    if arguments.refit:
        train(read_split(arguments.gum / "train")).save(SHIPPED)

    analyser = shipped_analyser()
    corpus = read_split(arguments.gum / arguments.split)
    analyses = [analyser.analyse(Document.of(gold.sentences)) for gold in corpus]
    for name, tally in token_scores(analyses, corpus).items():
        print(f"{name:14}{tally}")
    print(f"class accuracy of the connectives found: {class_accuracy(analyses, corpus):.3f}")
    print(f"\n{'RST, gold EDUs':29}Parseval span, nuclearity; RST-Parseval span, nuclearity")
    for name, scores in tree_scores(analyser, analyses, corpus).items():
        print(f"{name:29}" + "  ".join(f"{score:.3f}" for score in scores))
    print_counts(analyses, corpus)

    documents = [[" ".join(tokens) for tokens in gold.sentences] for gold in corpus]
    print(f"\ntokens a second, whole documents: {tokens_per_second(documents):,.0f}")
    lines = [[sentence] for sentences in documents for sentence in sentences]
    print(f"tokens a second, one-sentence documents: {tokens_per_second(lines):,.0f}")


if __name__ == "__main__":
    main()
