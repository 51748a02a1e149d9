"""Measuring outputs against references or people's judgements, and the oracles."""
