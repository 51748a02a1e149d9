"""Arrays in, weights out: objectives, the exact line search and the optimisers."""
