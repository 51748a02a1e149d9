"""Judges: outside scorers of a translation that need no reference, behind one cached interface."""

from sysselect.judges.judge import Judge
from sysselect.judges.kinds import open_judge

__all__ = ["Judge", "open_judge"]
