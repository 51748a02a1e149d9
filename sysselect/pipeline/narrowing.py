"""From an input that is held whole to the same input with a bounded sample."""

from dataclasses import replace

from sysselect.features.analysis import Analysis
from sysselect.pipeline.chunks import build_corpus, draw_sample
from sysselect.pipeline.sampling import SampledInput


def narrowed(whole: SampledInput) -> SampledInput:
    """Give a `whole` input a bounded sample, so that the pairs of its candidates are only ever held for a chunk."""
    blocks, _ = draw_sample(whole.blocks)
    if len(blocks) == len(whole.blocks):
        return whole
    corpus = build_corpus(blocks, whole.dataset.systems, mend=not whole.settings.verbatim)
    return replace(whole, blocks=blocks, analysis=Analysis(corpus, whole.settings))
