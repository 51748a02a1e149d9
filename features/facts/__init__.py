"""The facts that a text states, and that its translation must keep: numbers, units and negations."""
