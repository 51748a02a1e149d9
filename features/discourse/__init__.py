"""English discourse counts (Scarton and Specia 2015, section 3.2), from small models fitted on GUM."""

from collections.abc import Sequence

from sysselect.features.discourse.senses import CLASSES

NAMES = ("pronouns", "connectives", *CLASSES, "edu_breaks", "nuclei", "satellites")


def discourse_counts(sentences: Sequence[str]) -> dict[str, int]:
    """Give the counts called `NAMES` for one document of raw English `sentences`, in time linear in its length.

    `edu_breaks` are those inside sentences. Nuclei and satellites are the nodes of one binary RST tree
    over the whole document. Blank sentences are ignored.
    """
    from sysselect.features.discourse.analyser import shipped_analyser
    from sysselect.features.discourse.document import Document, tokenise

    document = Document.of(map(tokenise, sentences))
    return shipped_analyser().analyse(document).counts()
