"""The parameters of fusing, which a model stores."""

from dataclasses import dataclass, replace

from sysselect.features.exceptions import InputError

SENTENCES = "sentences"
SPANS = "spans"


@dataclass(frozen=True)
class Fusion:
    """Which levels are used, and how readily a swap is taken."""

    sentences: bool = True
    spans: bool = True
    margin: float = 0.2
    """The expected gain, in matched words, that a swap must exceed."""
    extra_word_cost: float = 0.0
    """This is added to the posterior's cost of a word, and so sets the length of the result."""

    def up_to(self, level: str) -> "Fusion":
        """Give the parameters that go no deeper than a level."""
        return replace(self, spans=self.spans and level == SPANS)


def fusion_level(fuse: bool | str | None) -> str | None:
    """Read the option `fuse`, where True means the deepest level, as a level or as None."""
    if fuse is True:
        return SPANS
    if fuse and fuse not in (SENTENCES, SPANS):
        raise InputError(f"{fuse!r} is not one of {SENTENCES}, {SPANS}")
    return fuse or None
