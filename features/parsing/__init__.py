"""Tags, trees and parse statistics from a PCFG, benepar or spaCy. Back ends are imported on use."""

from sysselect.features.parsing.grammar import Grammar, load_grammar
from sysselect.features.parsing.induction import train_grammar
from sysselect.features.parsing.interface import Parse, Parser, is_noun
from sysselect.features.parsing.loading import SHIPPED_GRAMMAR, load_parser
from sysselect.features.parsing.statistics import TREE_STATISTICS, parse_statistics, tagged_words
from sysselect.features.parsing.words import treebank_words

__all__ = [
    "SHIPPED_GRAMMAR",
    "TREE_STATISTICS",
    "Grammar",
    "Parse",
    "Parser",
    "is_noun",
    "load_grammar",
    "load_parser",
    "parse_statistics",
    "tagged_words",
    "train_grammar",
    "treebank_words",
]
