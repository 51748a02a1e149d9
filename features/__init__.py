"""Text in, arrays out: tokens, metrics, error classes, IBM1, language models, parses and discourse."""
