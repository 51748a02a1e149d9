"""The four discourse models in a row, and the file that holds their parameters."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from sysselect.features.discourse import CLASSES, NAMES
from sysselect.features.discourse.connectives import Connective, Phrases, find_connectives
from sysselect.features.discourse.document import Document
from sysselect.features.discourse.linear import Classifier
from sysselect.features.discourse.rst import Action, Join, parse
from sysselect.features.discourse.segmenter import segment
from sysselect.features.discourse.tagger import has_tag, tag

SHIPPED = Path(__file__).parent / "fitted" / "english.npz"
CLASSIFIERS = ("tagger", "segmenter", "disambiguator", "parser")


@dataclass(frozen=True)
class DiscourseParse:
    """A tagged and segmented document, its connectives and its RST tree."""

    document: Document
    connectives: list[Connective]
    tree: list[Join]

    def counts(self) -> dict[str, int]:
        """The counts called `NAMES`."""
        senses = [connective.sense for connective in self.connectives]
        satellites = sum(join.nuclearity != Action.NN for join in self.tree)
        counts = (
            has_tag(self.document, "PRP").sum(),
            len(senses),
            *map(senses.count, range(len(CLASSES))),
            self.document.columns["starts_unit"].sum() - self.document.sentence_starts.sum(),
            2 * len(self.tree) - satellites,
            satellites,
        )
        return dict(zip(NAMES, map(int, counts), strict=True))


@dataclass(frozen=True)
class Analyser:
    """Fitted parameters. They hold only for the templates that they were fitted with."""

    tagger: Classifier
    segmenter: Classifier
    disambiguator: Classifier
    parser: Classifier
    lexicon: Phrases

    def analyse(self, document: Document) -> DiscourseParse:
        document = segment(tag(document, self.tagger), self.segmenter)
        connectives = find_connectives(document, self.lexicon, self.disambiguator)
        return DiscourseParse(document, connectives, parse(document, self.parser))

    def save(self, path: Path) -> None:
        weights = {name: getattr(self, name).weights for name in CLASSIFIERS}
        np.savez_compressed(path, lexicon=self.lexicon.phrases, **weights)

    @classmethod
    def load(cls, path: Path) -> "Analyser":
        with np.load(path, allow_pickle=False) as arrays:
            classifiers = {name: Classifier(arrays[name]) for name in CLASSIFIERS}
            return cls(**classifiers, lexicon=Phrases(arrays["lexicon"].tolist()))


@cache
def shipped_analyser() -> Analyser:
    """The models fitted on the training documents of GUM."""
    return Analyser.load(SHIPPED)
