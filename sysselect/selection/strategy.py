"""How scores become choices."""

import math
from dataclasses import dataclass

from sysselect.features.exceptions import InputError
from sysselect.formats.judge_option import JudgeOption, check_judge_all, judges_in, live_judges

METHODS = (MODEL, GREEDY, MBR_BLEU, MBR_CHRF) = ("model", "greedy", "mbr-bleu", "mbr-chrf")
LEVELS = (SEGMENT, DOCUMENT) = ("segment", "document")


@dataclass(frozen=True)
class Strategy:
    """The options of `combine` that are neither its input nor a resource."""

    method: str = MODEL
    level: str = SEGMENT
    switch_penalty: float = 0.0
    fuse: str | None = None
    """The deepest level of fusing, if there is any."""
    scheduler: str | None = None
    judge: JudgeOption = None
    judge_all: bool = False
    """Whether live judges score every candidate that may win, in place of a sample and the shortlists."""

    def __post_init__(self) -> None:
        for value, allowed in (self.method, METHODS), (self.level, LEVELS):
            if value not in allowed:
                raise InputError(f"{value!r} is not one of {', '.join(allowed)}")
        if not 0 <= self.switch_penalty < math.inf:
            raise InputError("the switch penalty must be a number of at least 0")
        if sum([self.level == DOCUMENT, self.switch_penalty > 0, bool(self.fuse), self.method == GREEDY]) > 1:
            raise InputError("choose one of --level document, --switch-penalty, --fuse and --method greedy")
        if self.fuse and self.method != MODEL:
            raise InputError("--fuse needs --method model")
        self._check_judges()

    def _check_judges(self) -> None:
        check_judge_all(self.judge, self.judge_all)
        if not judges_in(self.judge):
            return
        if self.method != MODEL:
            raise InputError("--judge needs --method model")
        if self.fuse and not live_judges(self.judge):
            raise InputError(
                "with a judge, a fused text must beat the unfused one by the judge's score, and a file has no score "
                "for new text; add a judge that has, or give the file as --scores to fuse without that test"
            )
        if self.scheduler and live_judges(self.judge):
            raise InputError(
                "a judge runs on this machine and cannot serve the workers of --scheduler; "
                "leave that option out, or give the judge's scores as file:SCORES.tsv"
            )

    @property
    def by_document(self) -> bool:
        """Whether a choice depends on those for the rest of its document."""
        return self.level == DOCUMENT or self.switch_penalty > 0
