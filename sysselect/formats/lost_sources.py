"""A blank source gives a blank line, so a source that has lost its text would wipe out the translations."""

from collections.abc import Iterator
from dataclasses import replace

from sysselect.dataset import Dataset, Segment
from sysselect.features.exceptions import InputError

# Engines sometimes answer a blank line with a greeting. When most do so more often than this, the source is at fault.
MAX_LOST_SHARE = 0.25
ALWAYS_ALLOWED = 2


def refusing_lost_sources(dataset: Dataset) -> Dataset:
    """Give the dataset with a check, at the end of each reading, that few translated segments have a blank source."""

    def segments() -> Iterator[Segment]:
        lost = 0
        first_lost = None
        line = 0
        for line, segment in enumerate(dataset.segments(), 1):
            if _has_lost_its_source(segment):
                lost += 1
                first_lost = first_lost or line
            yield segment
        if lost > max(ALWAYS_ALLOWED, MAX_LOST_SHARE * line):
            raise InputError(
                f"the source is blank beside translations in {lost:,} of {line:,} segments, first in segment "
                f"{first_lost}; fill it in, or leave the source out"
            )

    return replace(dataset, segments=segments)


def _has_lost_its_source(segment: Segment) -> bool:
    if segment.source is None or segment.source.strip() or segment.protected:
        return False
    translated = [text for text in segment.texts if text.strip()]
    return 2 * len(translated) > len(segment.texts)
