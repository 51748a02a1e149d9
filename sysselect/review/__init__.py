"""A reviewer's decisions: reading them, applying them and learning from them."""
