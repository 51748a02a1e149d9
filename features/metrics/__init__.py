"""BLEU, chrF, TER, edit distance and Hjerson's error classes, over shared n-gram slots."""
