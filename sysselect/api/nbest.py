"""Plain MERT on an n-best list, which needs none of the feature groups."""

import os

from sysselect.api.opening import Job, References, open_as_it_is
from sysselect.formats import atomic_output
from sysselect.formats.nbest import format_weights
from sysselect.formats.options import Options, PathLike
from sysselect.formats.output_kinds import WEIGHTS
from sysselect.tuning.nbest import NbestTuning, tune_weights


def tune_nbest(
    nbest: PathLike,
    references: References,
    *,
    metric: str = "bleu",
    restarts: int = 20,
    seed: int = 0,
    tokenize: str = "none",
    encoding: str = "utf-8",
    output: PathLike | None = None,
) -> NbestTuning:
    """Tune the weights of a Moses n-best list's own features by plain MERT (Och 2003).

    Args:
        nbest: The path of the list.
        references: The paths of the human translations.
        metric: What to tune for: `bleu`, `chrf` or `ter`.
        restarts: How many random starting points to climb from.
        seed: That of the starting points and directions.
        tokenize: One of sacrebleu's tokenisers. As in Moses, the text is expected to be tokenised already.
        encoding: That of the files.
        output: Where to write Moses' weight lines; `-` is standard output.
    """
    options = Options(tokenize=tokenize, encoding=encoding)
    dataset, _ = open_as_it_is([nbest], references, options, Job(writes={WEIGHTS: output}))
    result = tune_weights(dataset, metric, tokenize, restarts, seed)
    if output:
        with atomic_output(os.fspath(output)) as file:
            file.write(format_weights(list(result.weights), result.weights.values()).encode())
    return result
