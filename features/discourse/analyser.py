"""The four discourse models in a row, and the file that holds their parameters."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from sysselect.features.discourse.connectives import Connective, Phrases, find_connectives
from sysselect.features.discourse.document import Document
from sysselect.features.discourse.linear import Classifier
from sysselect.features.discourse.rst import Action, Join, parse
from sysselect.features.discourse.segmenter import segment
from sysselect.features.discourse.senses import CLASSES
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
        """Give the counts called `NAMES`."""
        senses = [CLASSES[connective.sense] for connective in self.connectives]
        units = self.document.columns["starts_unit"].sum()
        # Each join has two children, and at least one of them is a nucleus.
        satellites = sum(join.nuclearity != Action.NN for join in self.tree)
        return {
            "pronouns": int(has_tag(self.document, "PRP").sum()),
            "connectives": len(senses),
            **{name: senses.count(name) for name in CLASSES},
            "edu_breaks": int(units - self.document.sentence_starts.sum()),
            "nuclei": 2 * len(self.tree) - satellites,
            "satellites": satellites,
        }


@dataclass(frozen=True)
class Analyser:
    """Fitted parameters. They hold only for the templates that they were fitted with."""

    tagger: Classifier
    segmenter: Classifier
    disambiguator: Classifier
    parser: Classifier
    lexicon: Phrases

    def analyse(self, document: Document) -> DiscourseParse:
        """Tag and segment a `document`, and find its connectives and its tree."""
        document = segment(tag(document, self.tagger), self.segmenter)
        connectives = find_connectives(document, self.lexicon, self.disambiguator)
        return DiscourseParse(document, connectives, parse(document, self.parser))

    def save(self, path: Path) -> None:
        """Write the parameters to a file of numpy arrays at `path`."""
        weights = {name: getattr(self, name).weights for name in CLASSIFIERS}
        np.savez_compressed(path, lexicon=self.lexicon.phrases, **weights)

    @classmethod
    def load(cls, path: Path) -> "Analyser":
        """Read what `save` wrote to `path`."""
        with np.load(path, allow_pickle=False) as arrays:
            classifiers = {name: Classifier(arrays[name]) for name in CLASSIFIERS}
            return cls(**classifiers, lexicon=Phrases(arrays["lexicon"].tolist()))


@cache
def shipped_analyser() -> Analyser:
    """Load the models that were fitted on the training documents of GUM."""
    return Analyser.load(SHIPPED)
