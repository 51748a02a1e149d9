"""Fitting a model to references or to people's judgements."""
