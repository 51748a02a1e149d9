"""Choose one translation for each segment from the outputs of several MT systems."""
