"""Why a choice beat the runner-up."""

import numpy as np

from sysselect.features.arrays import first_maxima
from sysselect.features.groups.base import Columns
from sysselect.features.pool import Pool
from sysselect.selection.choices import Reason, Scored

REASONS = 4


def reasons_for(pool: Pool, parts: Columns, scored: Scored) -> list[list[Reason]]:
    """Find, for each segment, the features that most set the choice apart from the best other text."""
    corpus = pool.corpus
    texts = corpus.text_numbers
    differs = pool.eligible & (texts != texts[scored.choices][corpus.segment])
    rivals = first_maxima(np.where(differs, scored.scores, -np.inf), corpus.offsets)
    rivals = np.where(differs[rivals], rivals, scored.choices)
    names = list(parts)
    leads = np.column_stack([points[scored.choices] - points[rivals] for points in parts.values()])
    return [[(names[at], float(row[at])) for at in np.argsort(-np.abs(row))[:REASONS] if row[at]] for row in leads]
