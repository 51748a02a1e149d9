"""The n-gram posteriors, the trust in each system that they rest on, and their training."""
