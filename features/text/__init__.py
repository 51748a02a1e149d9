"""Texts as characters, tokens, sentences and base forms, and what is known about languages."""
