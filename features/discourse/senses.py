"""The top-level senses of the Penn Discourse Treebank, by which connectives are counted."""

CLASSES = ("expansion", "contingency", "comparison", "temporal")
