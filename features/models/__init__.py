"""Statistical models that features rest on: Kneser-Ney, IBM Model 1 and support vector regression."""
