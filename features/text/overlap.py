"""Quick measures of how much two texts have in common, for the few texts that need a closer look."""

# Runs of this many characters rarely match by chance. Scripts of three bytes a character say as much in two.
RUN = 4
DENSE_RUN = 2
DENSE_BYTES_PER_CHARACTER = 2.5
# So many runs give the share closely enough, and bound the work on a long text.
MAX_RUNS = 100


def support(text: str, others: str) -> float:
    """Give the share of the runs of a few characters in `text` that also occur in `others`."""
    dense = len(text.encode(errors="replace")) > DENSE_BYTES_PER_CHARACTER * len(text)
    size = DENSE_RUN if dense else RUN
    starts = range(0, len(text) - size + 1, len(text) // MAX_RUNS + 1)
    return sum(text[start : start + size] in others for start in starts) / max(len(starts), 1)


def character_runs(text: str, size: int) -> set[str]:
    """Give the runs of so many characters in a `text`, whatever their case."""
    folded = text.casefold()
    return {folded[start : start + size] for start in range(len(folded) - size + 1)}


def dice(one: set[str], other: set[str]) -> float:
    """Give Dice's coefficient of two sets of runs, from 0 to 1."""
    return 2 * len(one & other) / max(len(one) + len(other), 1)
