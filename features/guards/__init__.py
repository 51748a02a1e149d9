"""The guards, which find the candidates that are broken whatever a model thinks of them."""
