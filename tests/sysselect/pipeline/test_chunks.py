import pytest

import sysselect
from sysselect.pipeline import chunks


@pytest.mark.parametrize(
    "strategy", [{}, {"method": "greedy"}, {"level": "document"}, {"switch_penalty": 2}, {"fuse": True}]
)
def test_the_size_of_a_chunk_changes_nothing(half, monkeypatch, strategy):
    dev = half("dev")
    monkeypatch.setattr(chunks, "SAMPLE_WORK", 60)
    monkeypatch.setattr(chunks, "BLOCK_LINES", 3)

    def explained(work):
        monkeypatch.setattr(chunks, "CHUNK_WORK", work)
        result = sysselect.combine(dev.systems, source=dev.source, documents=dev.documents, **strategy)
        return [(each.explanation(), each.candidate_scores) for each in result.selections]

    assert explained(1) == explained(30) == explained(10_000)


def test_the_sample_is_bounded_and_reaches_the_end_of_the_input(monkeypatch):
    monkeypatch.setattr(chunks, "SAMPLE_WORK", 50)
    sample, lines = chunks.draw_sample(chunks.Block([number], 1) for number in range(1000))
    assert (len(sample), lines) == (50 * chunks.PARTIAL_SAMPLE_SHARE, 1000)
    assert sample[0].segments[0] < 200 < 800 < sample[-1].segments[0]
