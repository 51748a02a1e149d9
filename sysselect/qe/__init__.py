"""Document-level quality estimation (Scarton and Specia 2014) and its analysis (Scarton and Specia 2015)."""
