"""XLIFF 1.2 and 2, with the extensions of Trados, memoQ and Phrase."""

from sysselect.formats.xliff.reading import XliffTemplate

__all__ = ["XliffTemplate"]
