"""Accuracy and speed of the PCFG parser on GUM.

Usage: python benchmarks/parsing.py GUM_FOLDER [--split dev] [--grammar FILE]
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

from nltk import Tree

from sysselect.features.arrays.kernels import THREADS
from sysselect.features.parsing import SHIPPED_GRAMMAR, is_noun, load_grammar, parse_statistics
from sysselect.features.parsing.interface import MAX_TREES
from sysselect.features.parsing.pcfg import PcfgParser
from sysselect.features.parsing.treebank import is_tag, read_treebank

MAX_WORDS = 40
"""Parsers are customarily also scored on the sentences of up to this length."""
TIMED_RUNS = 3
# As in evalb's COLLINS.prm, punctuation is left out and particles count as adverb phrases.
PUNCTUATION = {",", ":", ".", "``", "''"}
SAME_LABEL = {"PRT": "ADVP"}


def brackets(tree: Tree | None, scored: Sequence[bool]) -> Counter[tuple[str, int, int]]:
    """Count the labelled spans under the root of a `tree`, measured in the words that are `scored`."""
    found: Counter[tuple[str, int, int]] = Counter()

    def visit(node: Tree, start: int) -> int:
        if is_tag(node):
            return start + 1
        end = start
        for child in node:
            end = visit(child, end)
        if node is not tree and any(scored[start:end]):
            label = SAME_LABEL.get(node.label(), node.label())
            found[label, sum(scored[:start]), sum(scored[:end])] += 1
        return end

    if tree is not None:
        visit(tree, 0)
    return found


def labelled_f1(gold: Sequence[Tree], predicted: Sequence[Tree | None]) -> float:
    """Give the F1 of all `predicted` brackets against the `gold` ones. A sentence without a tree loses its own."""
    matched = 0
    total = 0
    for gold_tree, tree in zip(gold, predicted, strict=True):
        scored = [tag not in PUNCTUATION for _, tag in gold_tree.pos()]
        wanted = brackets(gold_tree, scored)
        found = brackets(tree, scored)
        matched += (wanted & found).total()
        total += wanted.total() + found.total()
    return 200 * matched / total


def seconds(function: Callable[..., object], *arguments: object) -> float:
    """Time the fastest of several calls of `function` with the `arguments`."""
    times = []
    for _ in range(TIMED_RUNS):
        start = time.perf_counter()
        function(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)


def report_parsing(parser: PcfgParser, name: str, gold: Sequence[Tree]) -> None:
    """Print, under a `name`, the accuracy and speed of a `parser` on the sentences of the `gold` trees."""
    parses = parser.parse_words([tree.leaves() for tree in gold])
    texts = [" ".join(tree.leaves()) for tree in gold]
    print(
        f"{name}: {len(gold)} sentences, F1 {labelled_f1(gold, [parse.tree for parse in parses]):.1f},"
        f" {sum(parse.tree is None for parse in parses)} failed,"
        f" {sum(parse.scores['trees'] == MAX_TREES for parse in parses)} with {MAX_TREES} trees,"
        f" {len(gold) / seconds(lambda: list(parser.parse(texts))):.0f} sentences/s"
    )


def report_tagging(parser: PcfgParser, gold: Sequence[Tree]) -> None:
    """Print the accuracy and speed of the tagger of a `parser`, where it splits words as the `gold` trees do."""
    texts = [" ".join(tree.leaves()) for tree in gold]
    pairs = []
    for tree, tagged in zip(gold, parser.tag(texts), strict=True):
        if [word for word, _ in tagged] == tree.leaves():
            pairs += [(wanted, found) for (_, wanted), (_, found) in zip(tree.pos(), tagged, strict=True)]
    print(
        f"tags alone: {sum(wanted == found for wanted, found in pairs) / len(pairs):.1%} right,"
        f" {sum(is_noun(wanted) == is_noun(found) for wanted, found in pairs) / len(pairs):.1%} as to nouns,"
        f" {len(texts) / seconds(lambda: list(parser.tag(texts))):.0f} sentences/s"
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gum", type=Path)
    options.add_argument("--split", default="test", choices=["dev", "test"])
    options.add_argument("--grammar", type=Path, default=SHIPPED_GRAMMAR)
    arguments = options.parse_args()
    parser = PcfgParser(load_grammar(arguments.grammar))
    paths = sorted((arguments.gum / arguments.split).glob("*.ptb"))
    if not paths:
        options.error(f"no .ptb files in {arguments.gum / arguments.split}")
    gold = [tree for path in paths for tree in read_treebank(path)]

    print(f"{arguments.split} split, {THREADS} threads")
    report_parsing(parser, f"up to {MAX_WORDS} words", [tree for tree in gold if len(tree.leaves()) <= MAX_WORDS])
    report_parsing(parser, "any length", gold)
    report_tagging(parser, gold)
    running_text = " ".join(word for tree in gold for word in tree.leaves() if word.isalpha())
    for name, text in [("5,000-token loop", "of the " * 2500), ("100,000 characters", running_text * 3)]:
        print(f"{name}: {seconds(parse_statistics, parser, [text[:100_000]], 'en'):.2f} s")


if __name__ == "__main__":
    main()
