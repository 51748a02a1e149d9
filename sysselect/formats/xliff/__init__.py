"""XLIFF 1.2 and 2, with the extensions of Trados, memoQ and Phrase."""
